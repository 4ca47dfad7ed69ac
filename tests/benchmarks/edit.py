"""Times `kshelf lsp` from an edit to its diagnostics, beside `ast.parse` of the same text. Linux only.

Usage: PYTHONPATH=tests/support python3 tests/benchmarks/edit.py BUILD [FILE...]
Without a file, it repeats the demo's samples up to 267 kB.
"""

import ast
import re
import statistics
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from lsp_client import Client, point

ROUNDS = 21
GENERATED_BYTES = 267_000
SAMPLES = Path(__file__).parents[2] / "resources" / "demo-kb" / "examples" / "samples"


def generated() -> str:
    """Each copy of a sample gets top-level names of its own."""
    samples = [path.read_text() for path in sorted(SAMPLES.rglob("*_impl.py"))]
    text = ""
    for number in count():
        if len(text) >= GENERATED_BYTES:
            break
        sample = samples[number % len(samples)]
        names = "|".join(re.findall(r"(?m)^(?:def )?(\w+)(?=\(| = )", sample))
        text += re.sub(rf"(?<!\.)\b({names})\b", rf"\1_{number}", sample)
    return text


def cpu_seconds(pid: int) -> float:
    """Of all its threads, which outlive a round."""
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def print_row(program: str, name: str, text: str) -> None:
    ours, theirs, waits = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        client = Client(program, Path(folder))
        client.initialize()
        uri = (Path(folder) / "kernels.py").as_uri()
        client.open(uri, text)
        for _ in range(ROUNDS):
            cpu, clock = cpu_seconds(client.process.pid), time.perf_counter()
            client.change(uri, {"range": {"start": point(0, 0), "end": point(0, 0)}, "text": "\n"})
            waits.append(time.perf_counter() - clock)
            time.sleep(0.05)  # the system adds up a thread's time when it stops running
            ours.append(cpu_seconds(client.process.pid) - cpu)
            cpu = time.process_time()
            ast.parse(text)
            theirs.append(time.process_time() - cpu)
        client.close()
    wait, our, their = (1000 * statistics.median(each) for each in (waits, ours, theirs))
    size = len(text.encode()) // 1000
    print(f"| {name} | {size} kB | {wait:.0f} ms | {our:.0f} ms | {their:.0f} ms | {our / their:.1f} |")


def main() -> None:
    program = str(Path(sys.argv[1]).resolve() / "bin" / "kshelf")
    texts = {Path(name).name: Path(name).read_text() for name in sys.argv[2:]} or {"Generated": generated()}
    print("| File | Size | Wait | CPU time | `ast.parse`, CPU time | Ratio |\n|---|--:|--:|--:|--:|--:|")
    for name, text in texts.items():
        print_row(program, name, text)


if __name__ == "__main__":
    main()
