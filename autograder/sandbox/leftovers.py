"""Inside the sandbox: carries what one notebook did to its folder over to the assignment's next notebook."""

import base64
import contextlib
import io
import json
import os
from collections.abc import Iterable
from pathlib import Path

from autograder.kit.records.source import DataFile, write_data

MOST_MB = 40  # what one message can hold


class Leftovers:
    def __init__(self, given: Iterable[DataFile]) -> None:
        """`given` is what the working folder held at the start."""
        self.folder, self.given = Path.cwd(), dict(given)

    def pack(self, variables: Iterable[object], need: str) -> str:
        """`need` is what this notebook was refused, which the next may miss too."""
        for value in variables:
            if issubclass(type(value), io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
                with contextlib.suppress(OSError, ValueError):
                    value.flush()  # type: ignore[attr-defined]  # as the end of a kernel would
        folders, files, room = [], {}, MOST_MB * 2**20
        for path in sorted(self.folder.rglob("*")):
            name = path.relative_to(self.folder).as_posix()
            with contextlib.suppress(OSError):
                if path.is_dir():
                    folders.append(name)
                elif (content := path.read_bytes()) != self.given.get(name):
                    if len(content) > room:
                        need = f"more than {MOST_MB} MB of files from an earlier notebook"
                        continue
                    files[name], room = base64.b64encode(content).decode(), room - len(content)
        removed = [name for name in self.given if not (self.folder / name).exists()]
        return json.dumps([folders, files, removed, need])

    def unpack(self, packed: str) -> str:
        """Returns what the earlier notebooks were refused."""
        folders, files, removed, need = json.loads(packed)
        for name in removed:
            with contextlib.suppress(OSError):
                os.remove(name)
        for name in folders:
            with contextlib.suppress(OSError):
                os.makedirs(name, exist_ok=True)
        write_data(DataFile(name, base64.b64decode(content)) for name, content in files.items())
        return str(need)
