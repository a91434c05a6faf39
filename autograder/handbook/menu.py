"""The site's menu: the kit's, less the pages that are left out, plus the course's assignments and own pages."""

import html
from collections.abc import Collection, Iterator
from typing import Any

from autograder.handbook.assignment_pages import notebook_path, overview_path
from autograder.model import Assignment

Menu = list[Any]  # as MkDocs has it: each entry is a path, or {title: a path or a Menu}


def navigation(kit: Menu, course: list[Assignment], paths: Collection[str]) -> Menu:
    sections = {title: entries for section in kit for title, entries in section.items()}
    sections["Assignments"] = [{html.escape(each.title, quote=False): _pages_of(each)} for each in course]
    listed = set(_paths([sections]))
    for path in sorted(path for path in paths if path.endswith(".md") and path not in listed):
        folder = path.partition("/")[0].title()
        section = folder if isinstance(sections.get(folder), list) else "Course"
        sections[section] = [*sections[section], path]
    return _kept([{title: entries} for title, entries in sections.items()], paths)


def _pages_of(assignment: Assignment) -> Menu:
    books = ({f"{book.name}.ipynb": notebook_path(assignment, book.name)} for book in assignment.notebooks)
    return [{"Rules and rubric": overview_path(assignment)}, *books]


def _paths(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    else:
        for inner in entry.values() if isinstance(entry, dict) else entry:
            yield from _paths(inner)


def _kept(entry: Any, paths: Collection[str]) -> Any:
    if isinstance(entry, dict):
        return {title: _kept(inner, paths) for title, inner in entry.items()}
    if isinstance(entry, list):
        return [_kept(inner, paths) for inner in entry if any(path in paths for path in _paths(inner))]
    return entry
