"""Times `kshelf run` beside CPU torch, and prints a Markdown table. It needs GNU time, torch and NumPy.

Usage: python3 tests/benchmarks/dry_run.py BUILD

Both sides draw the inputs and compute the result. A dry run is timed as a whole process, with every check on. Torch is
timed inside this one, once it is imported and warm.
"""

import importlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

torch: Any = importlib.import_module("torch")
numpy: Any = importlib.import_module("numpy")

ROUNDS = 9
GROWTH = 4
MB = 1e6


@dataclass
class Case:
    kernel: str
    rows: int
    cores: int
    inputs: Callable[[int], dict[str, tuple[int, int]]]
    dtype: Any
    output: str
    compute: Callable[..., Any]

    def in_torch(self) -> Any:
        return self.compute(*(torch.randn(shape, dtype=self.dtype) for shape in self.inputs(self.rows).values()))


def softmax_case(kernel: str) -> Case:
    return Case(kernel, 8192, 32, lambda rows: {"x": (rows, 1024)}, torch.float32, "y", lambda x: torch.softmax(x, 1))


CASES = [
    softmax_case("softmax"),
    softmax_case("softmax_vf"),
    Case("matmul", 1024, 8, lambda rows: {"a": (rows, 128), "b": (128, 1024)}, torch.float16, "c",
         lambda a, b: a.float() @ b.float()),
]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.kshelf = str(build.resolve() / "bin" / "kshelf")
        self.scratch = scratch
        shutil.copy(Path(__file__).with_name("dry_run_kernels.txt"), scratch / "kernels.py")

    def dry_run(self, case: Case, rows: int, *flags: str, before: tuple[str, ...] = ()) -> None:
        """Raises unless the verdict is clean."""
        shapes = [f"--shape={name}={height}x{width}" for name, (height, width) in case.inputs(rows).items()]
        command = [*before, self.kshelf, "run", f"kernels.py::{case.kernel}", f"--cores={case.cores}", *shapes, *flags]
        done = subprocess.run(command, cwd=self.scratch, capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(done.stdout + done.stderr)

    def check_result(self, case: Case) -> int:
        """Compares the dry run's result with torch's, and gives the bytes of the tensors."""
        names = list(case.inputs(case.rows))
        self.dry_run(case, case.rows, "--force", *(f"--output={name}={name}.npy" for name in names))
        inputs = [numpy.load(self.scratch / f"{name}.npy") for name in names]
        expected = case.compute(*map(torch.from_numpy, inputs)).numpy()
        numpy.save(self.scratch / "expected.npy", expected)
        self.dry_run(case, case.rows, f"--expect={case.output}=expected.npy")
        return sum(tensor.nbytes for tensor in [*inputs, expected])

    def peak_bytes(self, case: Case) -> int:
        self.dry_run(case, case.rows, before=("time", "-f", "%M", "-o", "peak"))
        return 1024 * int((self.scratch / "peak").read_text())

    def row(self, case: Case) -> str:
        tensor_bytes = self.check_result(case)
        case.in_torch()
        rounds = [(seconds_of(lambda: self.dry_run(case, case.rows)), seconds_of(case.in_torch),
                   seconds_of(lambda: self.dry_run(case, GROWTH * case.rows))) for _ in range(ROUNDS)]
        ours, theirs, grown = (statistics.median(each[column] for each in rounds) for column in range(3))
        return (f"| `{case.kernel}` | {1000 * ours:.0f} ms | {1000 * theirs:.1f} ms | {ours / theirs:.1f}x "
                f"| {grown / ours:.1f}x | {self.peak_bytes(case) / MB:.0f} MB | {tensor_bytes / MB:.0f} MB |")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(f"Medians of {ROUNDS} rounds. Torch {torch.__version__} has {torch.get_num_threads()} threads.\n")
    print(f"| Kernel | Dry run | Torch | Ratio | Time at {GROWTH}x the rows | Peak memory | Tensors |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(sys.argv[1]), Path(scratch))
        for case in CASES:
            print(bench.row(case), flush=True)


if __name__ == "__main__":
    main()
