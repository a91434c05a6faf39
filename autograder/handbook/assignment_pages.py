"""An assignment's overview, rendered notebooks and download. All that they show of a notebook is in its release."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

from autograder.course.rules import plain_number, rules_text
from autograder.handbook.markup import table
from autograder.handbook.notebook_pages import notebook_pages
from autograder.model import Assignment, Part
from autograder.release.make import release


def overview_path(assignment: Assignment) -> str:
    return f"assignments/{assignment.name}.md"


def navigation(course: list[Assignment], order: list[str]) -> list[dict[str, Any]]:
    """A section for each assignment. Those whose overviews `order` lists come first."""
    paths = [*order, *map(overview_path, course)]
    return [
        {
            assignment.title: [
                {"Rules and rubric": overview_path(assignment)},
                *({f"{n.name}.ipynb": f"assignments/{assignment.name}/{n.name}.md"} for n in assignment.notebooks),
            ]
        }
        for assignment in sorted(course, key=lambda assignment: paths.index(overview_path(assignment)))
    ]


def site_files(assignment: Assignment, rules: str, scratch: Path) -> dict[str, str | bytes]:
    """By their paths in the site. `rules` is the written part of the overview."""
    folder = release(assignment, scratch)
    download = f"downloads/{assignment.name}-starter.zip"
    files: dict[str, str | bytes] = {download: _zipped(folder)}  # before the lessons run there
    for name, page in notebook_pages(folder).items():
        files[f"assignments/{assignment.name}/{name}.md"] = page
    title, _, text = rules.partition("\n")
    files[overview_path(assignment)] = "\n\n".join(
        [
            f"---\ntitle: {json.dumps(assignment.title)}\n---",
            title,
            f"[Download the notebooks](../{download}){{ .md-button .md-button--primary download }}",
            text.strip(),
            "## Rubric",
            _rubric(assignment),
            "## Deductions and limits",
            rules_text(assignment),
        ]
    )
    return files


def _zipped(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder.parent))
    return buffer.getvalue()


def _rubric(assignment: Assignment) -> str:
    rows = [
        (f"`{part.name}`", f"[{part.notebook}.ipynb]({assignment.name}/{part.notebook}.md)", plain_number(part.points))
        for part in assignment.parts
    ]
    total = ("**Total**", "", f"**{plain_number(assignment.points)}**")
    items = table(["Item", "Notebook", "Points"], [*rows, total], numbers=[2])
    return "\n\n".join([items, "Open an item to see its checks.", *map(_checks, assignment.parts)])


def _checks(part: Part) -> str:
    rows = [
        (check.title.partition(": ")[2] + " (marked by a person)" * check.manual, plain_number(check.points))
        for check in part.checks
    ]
    checks = table(["Check", "Points"], rows, numbers=[1])
    return f'<details markdown="1"><summary><code>{part.name}</code></summary>\n\n{checks}\n\n</details>'
