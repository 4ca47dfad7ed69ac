"""Runs clang-tidy on the sources of a build, many files at a time.

Usage: python3 packaging/tidy.py BUILD [FOLDER...]

Much of clang-tidy's time goes on Qt's and the standard library's headers. Reading them once for a batch of
files, instead of once for each, is what lets every file be checked in CI.
"""

import concurrent.futures
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BATCH_FILES = 90
UNITED = re.compile(r'^#include "(.*)"$', re.M)
NAMESPACE = re.compile(r"^namespace (kshelf\S*) \{$", re.M)
PRIVATE_PART = re.compile(r"^namespace \{$(.*?)^\} // namespace$", re.M | re.S)
HEADER = re.compile(r'^#include [<"](?!.*\.moc").*$', re.M)
OPENED = re.compile(r"^using namespace (ir|python|ascendc);", re.M)
CONDITIONAL = re.compile(r"^#if.*?^#endif", re.M | re.S)
ALIAS = re.compile(r"^using (\w+) = (.*);", re.M)
IMPORTED = re.compile(r"^using ([\w:]+::(\w+));", re.M)
DEFINITION = re.compile(r"^(?:(?:struct|class|enum class|enum) (\w+)|(?!using |namespace )\w[^(={\n]*?(\w+) ?[(={])",
                        re.M)


@dataclass
class Source:
    path: Path
    flags: list[str]

    def __post_init__(self) -> None:
        self.text = self.path.read_text(encoding="utf-8")
        self.namespace = NAMESPACE.findall(self.text)[:1]
        self.opened = OPENED.findall(self.text)
        self.is_program = bool(re.search(r"^(?:int main\(|QTEST_\w*MAIN)", self.text, re.M))
        private = "".join(PRIVATE_PART.findall(self.text))
        # What each name in an unnamed namespace stands for. Two files may repeat an alias.
        self.meanings = {kind or other: str(self.path) for kind, other in DEFINITION.findall(private)}
        self.meanings.update(ALIAS.findall(self.text))
        self.meanings.update((name, whole) for whole, name in IMPORTED.findall(self.text))
        # A macro can make a name unique only if the file never uses it as a member of anything.
        self.renamable = self.meanings.keys() - re.findall(r"(?:\.|->|::)(\w+)", self.text)

    def clashes_with(self, other: "Source") -> set[str]:
        shared = self.meanings.keys() & other.meanings.keys() if self.namespace == other.namespace else set()
        return {name for name in shared if self.meanings[name] != other.meanings[name]}


def flags_of(command: str) -> list[str]:
    """Only those that decide what the code means: GCC's warnings and precompiled header are of no use to Clang."""
    words = shlex.split(command)
    kept = [word for word in words if word.startswith(("-D", "-I", "-std", "-fPIC"))]
    return kept + ["-isystem" + folder for flag, folder in zip(words, words[1:]) if flag == "-isystem"]


def sources_of(build: Path) -> list[Source]:
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        unit = Path(entry["file"])
        for name in UNITED.findall(unit.read_text(encoding="utf-8")) if unit.parent.name == "Unity" else [unit]:
            flags[Path(name).resolve()] = flags_of(entry["command"])
    return [Source(path, flags[path]) for path in sorted(flags)
            if path.suffix == ".cpp" and not path.is_relative_to(build)]


def clashes_in_folders(sources: list[Source]) -> list[str]:
    """A unity build would refuse such names, or worse, take two functions for overloads."""
    parts = [source for source in sources if not source.is_program]
    return [f"{one.path} and {other.path.name} both define `{name}`. A folder is compiled as one unit: rename one.\n"
            for one, other in itertools.combinations(parts, 2) if one.path.parent == other.path.parent
            for name in sorted(one.clashes_with(other))]


def batches_of(sources: list[Source]) -> list[list[Source]]:
    def joins(source: Source, batch: list[Source]) -> bool:
        return len(batch) < BATCH_FILES and all(source.clashes_with(other) <= source.renamable for other in batch)

    groups: dict[str, list[list[Source]]] = {}
    for source in sources:
        # Our namespaces share some names, so a file that opens one must not meet a file that does not.
        # Likewise the tests' function `run` must not meet the namespace `run`.
        folder = source.path.relative_to(ROOT).parts[0]
        sees_run = folder == "tests" and bool(re.search(r'^#include "(core/run/|.*/dry_)', source.text, re.M))
        group = groups.setdefault(str([folder, source.opened, sees_run]), [])
        batch = next((each for each in group if joins(source, each)), None)
        if batch is None:
            group.append([source])
        else:
            batch.append(source)
    return sorted((batch for group in groups.values() for batch in group), key=len, reverse=True)


def unit_of(batch: list[Source]) -> str:
    """One source that holds them all. Their headers come first, where no macro can reach them."""
    headers = [header for source in batch for header in HEADER.findall(CONDITIONAL.sub("", source.text))]
    lines = list(dict.fromkeys(headers))
    for number, source in enumerate(batch):
        clashes = {name for earlier in batch[:number] for name in source.clashes_with(earlier)}
        renamed = sorted(clashes) + (["main"] if source.is_program else [])
        lines += [f"#define {name} {name}_{number}" for name in renamed]
        lines.append(f'#include "{source.path}" // NOLINT(bugprone-suspicious-include)')
        lines += [f"#undef {name}" for name in renamed]
    return "\n".join(lines) + "\n"


def tidy(batch: list[Source], scratch: Path) -> str:
    """The findings. Files that do not compile together are tried in halves."""
    unit = scratch / (str(batch[0].path.relative_to(ROOT)).replace("/", "-"))
    unit.write_text(unit_of(batch), encoding="utf-8")
    flags = dict.fromkeys(flag for source in batch for flag in source.flags)
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit), "--", *flags]
    command.append("-ferror-limit=0")
    if "<dtl/" in unit.read_text(encoding="utf-8"):
        command += ["-fdelayed-template-parsing", "-w"]  # dtl has a member that nothing calls, and that cannot compile
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if "clang-diagnostic-error" in run.stdout and len(batch) > 1:
        cause = next(line for line in run.stdout.splitlines() if "clang-diagnostic-error" in line)
        print(f"Split the batch of {batch[0].path}: {cause}", flush=True)
        middle = len(batch) // 2
        return tidy(batch[:middle], scratch) + tidy(batch[middle:], scratch)
    return "" if run.returncode == 0 else run.stdout + run.stderr or f"clang-tidy failed on {unit}\n"


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    scratch = build / "tidy"
    scratch.mkdir(exist_ok=True)
    wanted = tuple(str(ROOT / folder) for folder in sys.argv[2:] or [""])
    sources = [source for source in sources_of(build) if str(source.path).startswith(wanted)]
    clashes = clashes_in_folders(sources)
    print(*clashes, sep="", end="", flush=True)
    failed = not sources or bool(clashes)
    batches = batches_of(sources)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [pool.submit(tidy, batch, scratch) for batch in batches]
        for findings in (run.result() for run in concurrent.futures.as_completed(runs)):
            print(findings, end="", flush=True)
            failed = failed or bool(findings)
    print(f"{len(sources)} files in {len(batches)} batches")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
