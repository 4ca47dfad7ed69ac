"""Makes a knowledge base of a given size from the demo: 25 samples of 8 kB and 40 pages of 10 kB for each unit."""

import hashlib
import random
import re
import shutil
import sys
from pathlib import Path

DEMO = Path(__file__).resolve().parents[2] / "resources" / "demo-kb"
SAMPLE_BYTES, PAGE_BYTES, LINKS, SECTIONS = 8_000, 10_000, 10, 8
STAMP = "# VALIDATED-CODE-SHA256: "
KERNEL = re.compile(r"^@pl\.jit.*\ndef (\w+)\((?:.*\n)+?(?=\n\n\S)", re.M)


def stamped(code: str) -> str:
    lines = [line.rstrip() for line in code.splitlines() if line.strip() and not line.lstrip().startswith("#")]
    return re.sub(STAMP + "[0-9a-f]{64}", STAMP + hashlib.sha256("\n".join(lines).encode()).hexdigest(), code)


def grown(code: str, number: int) -> str:
    """Further copies of its kernel bring a sample to size, so that every byte is code to analyse."""
    kernel = KERNEL.search(code)
    assert kernel is not None
    while len(code) + len(kernel[0]) / 2 < SAMPLE_BYTES:
        code += "\n\n" + kernel[0].replace(kernel[1], f"{kernel[1]}_{number}_{len(code)}")
    return stamped(code)


def add_samples(folder: Path, count: int) -> None:
    index = folder / "examples" / "kernel-index.md"
    lines = index.read_text(encoding="utf-8").splitlines()
    rows = [line.split("|") for line in lines if "_impl.py" in line and line.startswith("|")]
    sources = [(row, (folder / row[3].split("[")[1].split("]")[0]).read_text(encoding="utf-8")) for row in rows]
    models = [(row, code) for row, code in sources if KERNEL.search(code)]
    added = []
    for number in range(count - len(rows)):
        row, code = models[number % len(models)]
        name = f"samples/family_{number // 25}/sample_{number}_impl.py"
        path = folder / "examples" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(grown(code, number), encoding="utf-8")
        added.append(f"|{row[1]}{number} |{row[2]}| [examples/{name}]({name}) |{row[4]}| its own header |")
    end = max(at for at, line in enumerate(lines) if line.startswith("|")) + 1
    index.write_text("\n".join(lines[:end] + added + lines[end:]) + "\n", encoding="utf-8")


def page(number: int, count: int, words: list[str], chance: random.Random) -> str:
    def sentence() -> str:
        return " ".join(chance.choices(words, k=chance.randint(8, 18))).capitalize() + "."

    # The first link leads to the next page, so that all are reachable.
    targets = [(number + 1) % count] + chance.choices(range(count), k=LINKS - 1)
    links = [f"[page {to}](../book_{to // 40}/page_{to}.md#{chance.randint(1, SECTIONS)}-notes)" for to in targets]
    text = f"# Page {number}: {sentence()[:40]}\n"
    for section in range(1, SECTIONS + 1):
        text += f"\n## {section} Notes\n\nSee {' and '.join(links[section - 1::SECTIONS])}. 尾块需要单独处理。\n"
        if section % 4 == 0:
            text += "\n```python\npl.set_validshape(tile, [rows, columns])\n```\n\n| Space | Use |\n|---|---|\n"
            text += "".join(f"| `{space}` | {sentence()} |\n" for space in ("UB", "L1", "L0C"))
        while len(text) < PAGE_BYTES * section // SECTIONS - 150:
            text += f"\n{sentence()}\n{sentence()} Use `pl.{chance.choice(words)}` **here**.\n{sentence()}\n"
    return text


def generate(folder: Path, scale: int) -> None:
    shutil.copytree(DEMO, folder)
    add_samples(folder, 25 * scale)
    prose = " ".join(path.read_text(encoding="utf-8") for path in sorted(DEMO.glob("[cp]*/*.md")))
    words = re.findall(r"\b[a-z]{2,}\b", prose)
    chance = random.Random(scale)
    for number in range(40 * scale):
        path = folder / "references" / f"book_{number // 40}" / f"page_{number}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(page(number, 40 * scale, words, chance), encoding="utf-8")
    with (folder / "README.md").open("a", encoding="utf-8") as readme:
        readme.write("\n[The books](references/book_0/page_0.md)\n")


if __name__ == "__main__":
    generate(Path(sys.argv[1]), int(sys.argv[2]))
