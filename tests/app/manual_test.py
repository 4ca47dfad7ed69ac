"""Runs the manual's examples from the Markdown itself. `kshelf` must be on the PATH.

Each page starts in an empty folder, beside a link to the checkout named `kernel-shelf`. Its blocks are taken in order:

- A `console` block has commands after `$ `, each followed by what it prints. In that text, `...` stands for any part
  of a line, and a line of only `...` for any number of lines. The demo's notice is left out.
- A block that starts with a comment holding only a file's name is saved as that file. If the checkout has such a file,
  the block is a quotation instead, and the file must have each of its lines.
- A `diff` block edits the file that its `---` line names: the `+` lines replace the `-` lines.
"""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
MANUAL = "tutorial pick shelves export deliver workspace review dialects read rules architecture"
PAGES = ["README.md", "README.zh-CN.md", *(f"docs/{name}.md" for name in MANUAL.split())]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FILE_NAME = re.compile(r"(?:#|//) ([\w/]+\.\w+)\n")
DEMO_NOTICE = re.compile(r"^This is the demo\..*\nThe real knowledge base .*\n", re.MULTILINE)


def matches(shown: str, printed: str) -> bool:
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line).replace(re.escape("..."), ".*") + r" *\n"
                      for line in shown.splitlines())
    return re.fullmatch(pattern, printed) is not None


def marked(diff: str, mark: str) -> str:
    return "".join(line[1:] for line in diff.splitlines(keepends=True) if line.startswith(mark))


class ManualTest(unittest.TestCase):
    def type_in(self, command: str, shown: str) -> None:
        if command.startswith("cd "):
            self.folder /= command.removeprefix("cd ")
            return
        printed = subprocess.run(command, shell=True, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                 stderr=subprocess.STDOUT, encoding="utf-8", check=False).stdout
        printed = DEMO_NOTICE.sub("", printed)
        self.assertTrue(matches(shown, printed), f"\n$ {command}\nThe page shows:\n{shown}\nIt printed:\n{printed}")

    def edit(self, diff: str) -> None:
        heading, changes = diff.split("\n", 1)
        file = self.folder / heading.removeprefix("--- ")
        text = file.read_text(encoding="utf-8")
        self.assertEqual(text.count(marked(changes, "-")), 1, diff)
        file.write_text(text.replace(marked(changes, "-"), marked(changes, "+")), encoding="utf-8")

    def take_file(self, name: str, text: str) -> None:
        if (CHECKOUT / name).exists():
            known = {"...", *map(str.strip, (CHECKOUT / name).read_text(encoding="utf-8").splitlines())}
            self.assertEqual([line for line in text.splitlines()[1:] if line.strip() not in known], [], name)
        else:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text, encoding="utf-8")

    def follow(self, page: str, scratch: Path) -> None:
        (scratch / "kernel-shelf").symlink_to(CHECKOUT)
        self.folder = scratch / "work"
        self.folder.mkdir()
        for language, text in BLOCK.findall(page):
            if language == "console":
                for command, shown in EXAMPLE.findall(text):
                    self.type_in(command, shown)
            elif language == "diff":
                self.edit(text)
            elif name := FILE_NAME.match(text):
                self.take_file(name[1], text)

    def test_each_example_prints_what_its_page_shows(self) -> None:
        for name in PAGES:
            with self.subTest(name), tempfile.TemporaryDirectory() as scratch:
                page = (CHECKOUT / name).read_text(encoding="utf-8")
                self.assertIn("```console\n$ ", page)
                self.follow(page, Path(scratch))

    def test_only_dots_stand_for_other_text(self) -> None:
        self.assertTrue(matches("a ... d\n...\nz\n", "a b c d\nx\ny\nz\n"))
        self.assertFalse(matches("a ... d\n", "a b\nc d\n"))
        self.assertFalse(matches("a\n", "a\nb\n"))
        self.assertFalse(matches("", "error\n"))


if __name__ == "__main__":
    unittest.main()
