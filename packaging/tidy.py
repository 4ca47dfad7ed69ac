"""Runs clang-tidy on every source of a build, several files at a time.

Nearly all of clang-tidy's time goes on Qt's and the standard library's headers. Reading them once for a batch of
files, instead of once for each, is what lets every file be checked in CI.
"""

import concurrent.futures
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BATCH_FILES = 40
# What starts in the first column inside an unnamed namespace: two files of a batch must not share such a name.
PRIVATE_PART = re.compile(r"^namespace \{$(.*?)^\} // namespace$", re.M | re.S)
HEADER = re.compile(r'^#include [<"](?!.*\.moc").*$', re.M)
OPENED = re.compile(r"^using namespace (ir|python|ascendc);", re.M)
CONDITIONAL = re.compile(r"^#if.*?^#endif", re.M | re.S)
DEFINITION = re.compile(r"^(?:(?:struct|class|enum class|enum|using) (\w+)|\w[^(={\n]*?(\w+) ?[(={])", re.M)


@dataclass
class Batch:
    flags: list[str]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def flags_of(command: str) -> list[str]:
    """Only those that decide what the code means: GCC's warnings and precompiled header are of no use to Clang."""
    words = shlex.split(command)
    kept = [word for word in words if word.startswith(("-D", "-I", "-std", "-fPIC"))]
    return kept + ["-isystem" + folder for flag, folder in zip(words, words[1:]) if flag == "-isystem"]


def private_names(source: Path) -> set[str]:
    parts = PRIVATE_PART.findall(source.read_text(encoding="utf-8"))
    return {kind or other for part in parts for kind, other in DEFINITION.findall(part)} - {"namespace"}


def renamable_names(source: Path) -> set[str]:
    """The private names that a macro can make unique: those that the file never uses as a member of anything."""
    members = set(re.findall(r"(?:\.|->|::)(\w+)", source.read_text(encoding="utf-8")))
    return private_names(source) - members


def unit_of(files: list[Path]) -> str:
    """One source that holds them all. Their headers come first, where no macro can reach them."""
    texts = (CONDITIONAL.sub("", file.read_text(encoding="utf-8")) for file in files)
    headers = [header for text in texts for header in HEADER.findall(text)]
    lines = list(dict.fromkeys(headers))
    taken: set[str] = set()
    for number, file in enumerate(files):
        is_program = re.search(r"^(?:int main\(|QTEST_\w*MAIN)", file.read_text(encoding="utf-8"), re.M)
        renamed = sorted(renamable_names(file) & taken) + (["main"] if is_program else [])
        taken |= private_names(file)
        lines += [f"#define {name} {name}_{number}" for name in renamed]
        lines.append(f'#include "{file}" // NOLINT(bugprone-suspicious-include)')
        lines += [f"#undef {name}" for name in renamed]
    return "\n".join(lines) + "\n"


def batches_of(build: Path) -> list[Batch]:
    batches: dict[str, list[Batch]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = Path(entry["file"]).resolve()
        if source.suffix != ".cpp" or source.is_relative_to(build):
            continue
        flags = flags_of(entry["command"])
        names = private_names(source) - renamable_names(source)
        # Each test is a program of its own, which differs from the next only in the folder of its moc file.
        shared = [flag for flag in flags if "_autogen" not in flag]
        # Our namespaces share some names, so a file that opens one must not meet a file that does not.
        opened = sorted(set(OPENED.findall(source.read_text(encoding="utf-8"))))
        group = batches.setdefault(str([source.relative_to(ROOT).parts[:2], opened, shared]), [])
        batch = next((each for each in group if len(each.files) < BATCH_FILES and not each.names & names), None)
        if batch is None:
            group.append(batch := Batch(shared))
        batch.flags = batch.flags + [flag for flag in flags if flag not in batch.flags]
        batch.files.append(source)
        batch.names |= private_names(source)
    return sorted((batch for group in batches.values() for batch in group), key=lambda batch: -len(batch.files))


def tidy(files: list[Path], flags: list[str], scratch: Path) -> str:
    """The findings. Files that do not compile together are tried in halves."""
    unit = scratch / (str(files[0].relative_to(ROOT)).replace("/", "-"))
    unit.write_text(unit_of(files), encoding="utf-8")
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit), "--", *flags]
    if "<dtl/" in unit.read_text(encoding="utf-8"):
        command += ["-fdelayed-template-parsing", "-w"]  # dtl has a member that nothing calls, and that cannot compile
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if "clang-diagnostic-error" in run.stdout and len(files) > 1:
        cause = next(line for line in run.stdout.splitlines() if "clang-diagnostic-error" in line)
        print(f"Split the batch of {files[0]}: {cause}", flush=True)
        middle = len(files) // 2
        return tidy(files[:middle], flags, scratch) + tidy(files[middle:], flags, scratch)
    return "" if run.returncode == 0 else run.stdout + run.stderr or f"clang-tidy failed on {unit}\n"


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    scratch = build / "tidy"
    scratch.mkdir(exist_ok=True)
    wanted = tuple(str(ROOT / folder) for folder in sys.argv[2:] or [""])
    batches = [batch for batch in batches_of(build) if any(str(file).startswith(wanted) for file in batch.files)]
    failed = not batches
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [pool.submit(tidy, batch.files, batch.flags, scratch) for batch in batches]
        for findings in (run.result() for run in concurrent.futures.as_completed(runs)):
            print(findings, end="", flush=True)
            failed = failed or bool(findings)
    print(f"{sum(len(batch.files) for batch in batches)} files in {len(batches)} batches")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
