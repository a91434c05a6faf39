"""Which written pages a course's handbook has, and what they say for that course."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mkdocs.utils.meta import get_data

from autograder.course.files import files_in
from autograder.course.load import BUILT_IN, load_course
from autograder.course.opening import open_assignments
from autograder.course.placeholders import fill, label
from autograder.handbook.attachments import pages_and_attachments
from autograder.handbook.course_facts import features
from autograder.model import Assignment
from autograder.text import decode

# Holds mkdocs.yml and docs/: the wheel's copy of them, or else the checkout.
KIT = next((folder for folder in [BUILT_IN / "highcard_handbook"] if folder.is_dir()), BUILT_IN)
FOR_STAFF = ("instructors/", "maintainers/")
KIT_FOR_STUDENTS = ("index.md", "handbook.css", "students/", "assignments/", "manuals/", "images/feedback.png")
ABOUT_ONE = re.compile(r"(?:assignments|manuals)/(\w+)(?:-\w+)?\.md")
BLOCK = re.compile(r"(?ms)^<!-- if: (\w+) -->\n(.*?)^<!-- end -->\n?")
PAGE_LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\(([\w./-]+\.md)(?:#[\w-]*)?\)")


@dataclass(frozen=True)
class Edition:
    assignments: list[Assignment]
    staff: bool = False
    browser: bool = False
    held_back: tuple[str, ...] = ()  # the names of the course's other assignments

    @cached_property
    def built_in(self) -> dict[str, Assignment]:
        return {each.name: each for each in in_order(load_course())}

    @cached_property
    def described(self) -> dict[str, Assignment]:
        """Those that the kit's pages are true of."""
        return {each.name: each for each in self.assignments if _is_copy(each, self.built_in.get(each.name))}

    @cached_property
    def _conditions(self) -> dict[str, bool]:
        return {"staff": self.staff, "browser": self.browser, **features(self.assignments)}

    @property
    def own_folder(self) -> Path:
        return self.assignments[0].course / "docs"

    def files(self) -> dict[str, str | bytes]:
        """By their paths in the site. A course's own file takes the place of the kit's."""
        own = _read(self.own_folder) if self.assignments[0].course != BUILT_IN else {}
        if "README.md" in own:  # MkDocs takes it for the home page
            own.setdefault("index.md", own.pop("README.md"))
        named = {each.name: each for each in self.assignments}
        own = {path: data for path, data in own.items() if not self._is_about_absent(path)}
        own = {path: data for path, data in own.items() if self.staff or not path.lower().startswith(FOR_STAFF)}
        kit = {path: data for path, data in _read(KIT / "docs").items() if self._wants(path, data)}
        files = {path: self._filled(path, data, self.described) for path, data in kit.items() if path not in own}
        for path, text in files.items():
            if isinstance(text, str):
                text = self._with_own_example(text) if path.startswith("students/") else text
                files[path] = self._without_dead_links(path, text, {*files, *own})
        for path, data in own.items():
            text = self._filled(path, data, named)
            files[path] = self._without_dead_links(path, text, {*files, *own}) if isinstance(text, str) else text
        return pages_and_attachments(files)

    def unlinked(self) -> list[str]:
        """The course's own files that the site does not hold, since none of its pages links to them."""
        own = (path.relative_to(self.own_folder).as_posix() for path in files_in(self.own_folder))
        attachments = {path for path in own if not path.endswith(".md") and not path.lower().startswith(FOR_STAFF)}
        return sorted(attachments - self.files().keys()) if self.assignments[0].course != BUILT_IN else []

    def _is_about_absent(self, path: str) -> bool:
        """Is the page about an assignment that is held back, or about a built-in one that the course has dropped?"""
        present = {each.name for each in self.assignments}
        names = present | {*self.built_in, *self.held_back}
        about = [name for name in names if re.match(rf"(?:assignments|manuals)/{re.escape(name)}[-./]", path)]
        return bool(about) and max(about, key=len) not in present

    def _wants(self, path: str, data: str | bytes) -> bool:
        about = (get_data(data)[1].get("about") or _about(path).split()) if isinstance(data, str) else []
        if about and self.described.keys().isdisjoint(about):
            return False
        return self.staff or path.startswith(KIT_FOR_STUDENTS)

    def _filled(self, path: str, data: str | bytes, assignments: dict[str, Assignment]) -> str | bytes:
        """An `if` block stays when its assignment is in the course, and that assignment fills its placeholders."""

        def filled(text: str, name: str) -> str:
            return fill(text, assignments[name], f"docs/{path}") if name in assignments else text

        def block(found: re.Match[str]) -> str:
            shown = self._conditions.get(found[1], found[1] in assignments)
            return filled(found[2], found[1]) if shown else ""

        return filled(BLOCK.sub(block, data), _about(path)) if isinstance(data, str) else data

    def _with_own_example(self, text: str) -> str:
        """The kit's pages for students quote poker's file names. Without it, they quote the first assignment's."""

        def words(each: Assignment) -> list[str]:
            names = [
                each.helper,
                f"{each.helper.replace('highcard', 'test', 1)}.py",
                f"assignments/{each.name}.md",
                f"`{each.name}/",
            ]
            files = [f"{each.notebooks[0].name}.{ending}" for ending in ("ipynb", "py")]
            return [*names, *files, f"-k {each.items[0].name}", each.zip_name, label(each), f"[{each.title}]"]

        quoted = self.built_in["poker"]
        example = next((each for each in self.assignments if each.name == quoted.name), self.assignments[0])
        new = dict(zip(words(quoted), words(example), strict=True))
        return re.sub("|".join(map(re.escape, new)), lambda old: new[old[0]], text)

    def _without_dead_links(self, path: str, text: str, written: set[str]) -> str:
        """A link to a page that this edition leaves out becomes plain words. Any other bad link stops the build."""

        def link(found: re.Match[str]) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[2]))
            made = any(target == f"assignments/{each.name}.md" for each in self.assignments)
            left_out = (KIT / "docs" / target).exists() and target not in written and not made
            return found[1] if left_out or self._is_about_absent(target) else found[0]

        return PAGE_LINK.sub(link, text)


def whole_kit() -> Edition:
    """What `mkdocs build` makes in the checkout."""
    assignments, held_back = open_assignments(BUILT_IN)
    return Edition(in_order(assignments), staff=True, held_back=tuple(held_back))


def in_order(assignments: list[Assignment]) -> list[Assignment]:
    """As the kit's menu lists them, and then the course's own. Those with a due time share their places by that."""
    menu = re.findall(r"assignments/(\w+)\.md", (KIT / "mkdocs.yml").read_text(encoding="utf-8"))
    ordered = sorted(assignments, key=lambda each: [*menu, each.name].index(each.name))
    by_due = iter(sorted((each for each in ordered if each.due), key=lambda each: each.due or 0))
    return [next(by_due) if each.due else each for each in ordered]


def _is_copy(assignment: Assignment, ours: Assignment | None) -> bool:
    """A course's own may just have the same name. And our pages state the rules, so it must have them all."""
    if ours is None or {check.id for check in ours.checks}.isdisjoint(check.id for check in assignment.checks):
        return False
    return dict(assignment.rules).keys() >= dict(ours.rules).keys()


def _about(path: str) -> str:
    return found[1] if (found := ABOUT_ONE.fullmatch(path)) else ""


def _read(folder: Path) -> dict[str, str | bytes]:
    data = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_in(folder)}
    return {path: decode(raw).text.replace("\r\n", "\n") if path.endswith(".md") else raw for path, raw in data.items()}
