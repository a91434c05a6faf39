"""`python lessons.py`, in a release folder: runs each notebook's lesson cells, and prints their outputs as JSON.

It has a process to itself, as the student's helper file takes over imports. One shell serves all the notebooks,
because starting a kernel for each would be most of the build.
"""

import contextlib
import io
import json
import random
import re
import sys
from pathlib import Path
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

NO_LESSON = re.compile(r"(?m)^(%|hand_in\(|with check\()")  # these time, pack or test the student's own work


class KeepResult(DisplayHook):
    """Keeps a cell's value without printing it."""

    def __call__(self, result: object = None) -> None:
        self.fill_exec_result(result)  # type: ignore[no-untyped-call]


def outputs_of(path: Path, shell: Any) -> dict[int, dict[str, str]]:
    """By the cell's index: `text`, and `svg` if it drew a picture."""
    shell.reset()
    random.seed(1)
    outputs, unanswered = {}, False
    for index, cell in enumerate(json.loads(path.read_bytes())["cells"]):
        source = "".join(cell["source"])
        is_test = cell["metadata"].get("nbgrader", {}).get("grade")
        if cell["cell_type"] != "code" or is_test or NO_LESSON.search(source):
            continue
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            result = shell.run_cell(source)
        error = result.error_before_exec or result.error_in_exec
        unanswered |= isinstance(error, NotImplementedError | EOFError)
        if isinstance(error, NotImplementedError | EOFError) or (unanswered and isinstance(error, NameError)):
            continue  # it needs the student's answer, or their typing
        if error and "raises-exception" in cell["metadata"].get("tags", ()):
            outputs[index] = {"text": f"{type(error).__name__}: {error}", "svg": ""}
            continue
        if error:
            sys.exit(f"{path.name}, cell {index + 1}: {error!r}. If it is meant to, give it the tag raises-exception.")
        value = {} if result.result is None else shell.display_formatter.format(result.result)[0]
        svg = value.get("image/svg+xml", "")
        outputs[index] = {"text": printed.getvalue() + ("" if svg else value.get("text/plain", "")), "svg": svg}
    return outputs


if __name__ == "__main__":
    sys.path[0] = str(Path.cwd())
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}), displayhook_class=KeepResult)
    outputs = {path.stem: outputs_of(path, shell) for path in sorted(Path.cwd().glob("*.ipynb"))}
    print(f"\n{json.dumps(outputs)}")  # on a line of its own, as a lesson's subprocess may have printed too
