"""What `kshelf test` starts: run_tests.py FORMAT PYTEST_ARGUMENTS... Any Python 3 can read this file."""

import importlib
import sys


def main() -> int:
    if sys.version_info[:2] < (3, 9):
        print("kshelf: error: {} is older than Python 3.9. Name another with --python.".format(sys.executable),
              file=sys.stderr)
        return 2
    missing = []
    for name in ("torch", "pytest"):
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name != name:
                raise
            missing.append(name)
    if missing:
        print("kshelf: error: {python} lacks {names}. Run `{python} -m pip install {packages}` (torch for the CPU is "
              "enough), or on Debian `apt install {debian}`, or name another Python with --python."
              .format(python=sys.executable, names=" and ".join(missing), packages=" ".join(missing),
                      debian=" ".join("python3-" + name for name in missing)), file=sys.stderr)
        return 2

    from kshelf_pytest import session
    return session.run(sys.argv[2:], output_format=sys.argv[1])


if __name__ == "__main__":
    sys.exit(main())
