"""An assignment's overview, rendered notebooks and download. All that they show of a notebook is in its release."""

import html
import io
import json
import re
import zipfile
from pathlib import Path

from mkdocs.utils.meta import get_data

from autograder.course.policy_text import charged_lines, late_text, plain_number, rules_text
from autograder.handbook import lite
from autograder.handbook.course_facts import due_text
from autograder.handbook.markup import plain, table
from autograder.handbook.notebook_pages import notebook_pages
from autograder.model import Assignment, Item
from autograder.release.make import release

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")  # which a notebook's page may show


def overview_path(assignment: Assignment) -> str:
    return f"assignments/{assignment.name}.md"


def notebook_path(assignment: Assignment, notebook: str) -> str:
    return f"assignments/{assignment.name}/{notebook}.md"


def site_files(assignment: Assignment, summary: str, scratch: Path, browser: bool) -> dict[str, str | bytes]:
    """By their paths in the site. `summary` is the written part of the overview, if it has one."""
    folder = release(assignment, scratch)
    download = f"downloads/{assignment.name}-starter.zip"
    files: dict[str, str | bytes] = {download: _zipped(folder)}  # before the lessons run there
    for name in (name for name in assignment.files if name.lower().endswith(PICTURES)):
        files[f"assignments/{assignment.name}/{name}"] = (assignment.folder / name).read_bytes()
    for name, page in notebook_pages(folder).items():
        files[notebook_path(assignment, name)] = page
    buttons = f"[Download the notebooks](../{download}){{ .md-button .md-button--primary download }}"
    if browser:  # as HTML, since MkDocs does not know of that page
        buttons += f'\n<a class="md-button" href="../{html.escape(lite.address(assignment))}">Open in your browser</a>'
    first = assignment.notebooks[0].name
    text = re.sub(r"\A\s*# .*", "", get_data(summary)[0]).strip()
    files[overview_path(assignment)] = "\n\n".join(
        [
            f"---\ntitle: {json.dumps(html.escape(assignment.title, quote=False), ensure_ascii=False)}\n---",
            f"# {plain(assignment.title)}",
            *([f"**Due {due_text(assignment)}.**{late_text(assignment)}"] if assignment.due else []),
            buttons,
            text or f"Start with [`{first}.ipynb`](<{assignment.name}/{first}.md>).",
            "## Rubric",
            _rubric(assignment),
            "## Deductions and limits" if charged_lines(assignment) else "## Limits",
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
        (f"`{item.name}`", f"[{item.notebook}.ipynb]({assignment.name}/{item.notebook}.md)", plain_number(item.points))
        for item in assignment.items
    ]
    total = ("**Total**", "", f"**{plain_number(assignment.points)}**")
    items = table(["Item", "Notebook", "Points"], [*rows, total], numbers=[2])
    return "\n\n".join([items, "Open an item to see its checks.", *map(_checks, assignment.items)])


def _checks(item: Item) -> str:
    rows = []
    for check in item.checks:
        title = plain(check.title.partition(": ")[2])
        rows.append((f"{title} (marked by a person)" if check.manual else title, plain_number(check.points)))
    checks = table(["Check", "Points"], rows, numbers=[1])
    return f'<details markdown="1"><summary><code>{item.name}</code></summary>\n\n{checks}\n\n</details>'
