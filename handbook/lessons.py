"""`python lessons.py`, in a release folder: runs each notebook's lesson cells, and prints their outputs as JSON.

It has a process to itself, as the student's helper file takes over imports. One shell serves all the notebooks,
because starting a kernel for each would be most of the build.
"""

import json
import random
import re
import sys
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config


def outputs_of(path: Path, shell: Any) -> dict[int, dict[str, str]]:
    """By the cell's index: `text`, and `svg` if it drew a picture."""
    shell.reset()
    random.seed(1)
    outputs = {}
    for index, cell in enumerate(json.loads(path.read_bytes())["cells"]):
        source = "".join(cell["source"])
        is_test = cell["metadata"].get("nbgrader", {}).get("grade")
        if cell["cell_type"] != "code" or is_test or re.search(r"(?m)^hand_in\(\)", source):
            continue
        with capture_output() as captured:  # type: ignore[no-untyped-call]
            result = shell.run_cell(source)
        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, NotImplementedError):  # it tries out an answer
            continue
        if error:
            sys.exit(f"{path.name}, cell {index + 1}: {error!r}")
        shown = [output.data for output in captured.outputs]
        outputs[index] = {
            "text": captured.stdout + "\n".join(data["text/plain"] for data in shown if "image/svg+xml" not in data),
            "svg": "".join(data.get("image/svg+xml", "") for data in shown),
        }
    return outputs


if __name__ == "__main__":
    sys.path[0] = str(Path.cwd())
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    print(json.dumps({path.stem: outputs_of(path, shell) for path in sorted(Path.cwd().glob("*.ipynb"))}))
