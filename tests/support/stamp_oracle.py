"""Prints the stamp of each hex-encoded line of standard input, by Python's own string methods."""

import hashlib
import sys


def stamp(text: str) -> str:
    trimmed = (line.rstrip() for line in text.splitlines())
    code = [line for line in trimmed if line.lstrip()[:1] not in ("", "#")]
    return hashlib.sha256("\n".join(code).encode()).hexdigest()


if __name__ == "__main__":
    for encoded in sys.stdin:
        print(stamp(bytes.fromhex(encoded).decode()))
