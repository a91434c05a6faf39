"""Does what the handbook's ten-minute start and usual week say, on the example class."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.commands import OURS, run

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "docs" / "instructors" / name for name in ("start.md", "week.md")]
STEP = re.compile(r'(?ms)^```(sh|text|csv|toml)(?: title="(.*?)")?\n(.*?)^```|^\[!\[[^\n]*/images/(\w+)\.png')


def follow_term(folder):
    """Runs its commands, saves its files and checks what it quotes. Yields each picture's name and folder."""
    printed = ""
    pages = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for kind, name, text, picture in STEP.findall(pages):
        if picture:
            yield picture, folder
        elif kind == "csv":
            (folder / name).write_text(text, encoding="utf-8")
        elif kind == "toml":
            _set(folder / name, text)
        elif kind == "text":
            assert " ".join(text.split()) in " ".join(printed.split()), printed
        for words in map(shlex.split, text.splitlines() if kind == "sh" else ()):
            if words[0] == "cd":
                folder = shutil.copytree(ROOT / "examples/submissions", folder / words[1] / "submissions").parent
            elif words[0] in OURS:
                printed = run(*words, cwd=folder)
            else:
                subprocess.run(words, cwd=folder, check=True)


def _set(path, lines):
    text = path.read_text(encoding="utf-8")
    for line in lines.splitlines():
        text, found = re.subn(rf"(?m)^(# )?{line.split()[0]} = .*", line, text)
        text = text if found else f"{line}\n{text}"
    path.write_text(text, encoding="utf-8")
