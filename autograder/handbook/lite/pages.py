"""What the handbook's pages say about the notebooks in a browser."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from autograder.handbook.lite.cell_limits import SECONDS
from autograder.model import Assignment

SLOWER = 4  # a generous guess at how many times longer Python takes in a browser


def address(assignment: Assignment) -> str:
    """Of its first notebook, from the site's root."""
    return f"lite/lab/index.html?path={quote(f'{assignment.name}/{assignment.notebooks[0].name}.ipynb')}"


def cell_seconds(assignment: Assignment) -> float:
    """How long a cell may run: enough for any call that the grader would allow."""
    return max([SECONDS, *(SLOWER * item.seconds for item in assignment.items)])


def setup_text(assignments: Sequence[Assignment]) -> str:
    """Markdown for the top of `students/setup.md`."""
    longer = [f"{cell_seconds(each):g} in *{each.title}*" for each in assignments if cell_seconds(each) > SECONDS]
    text = Path(__file__).with_name("setup.md").read_text(encoding="utf-8")
    return text.format(
        links=", ".join(f"[{each.title}](../assignments/{each.name}.md)" for each in assignments),
        seconds=f"{SECONDS} seconds ({', '.join(longer)})" if longer else f"{SECONDS} seconds",
    )
