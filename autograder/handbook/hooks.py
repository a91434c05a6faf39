"""What MkDocs calls: adds each assignment's pages and download, and fills `<!-- insert: NAME WORDS -->` lines."""

import re
import shlex
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))  # MkDocs loads this file by its path

from autograder.course.load import load_course
from autograder.errors import UsageError
from autograder.handbook import assignment_pages, odds, pictures, recordings, reference

INSERT_LINE = re.compile(r"(?m)^<!-- insert: (.+) -->$")
INSERTS: dict[str, Callable[..., str]] = {
    "blackjack-cards": pictures.blackjack_cards,
    "blackjack-odds": odds.blackjack_table,
    "commands": reference.commands,
    "connect4-board": pictures.connect4_board,
    "game": recordings.record,
    "helper-names": reference.helper_names,
    "lint-rules": reference.lint_rules,
    "poker-hands": pictures.poker_hands,
    "poker-odds": odds.poker_table,
    "showdown-cards": pictures.showdown_cards,
    "showdown-odds": odds.showdown_table,
    "solution-names": reference.solution_names,
    "verbs": reference.verbs,
}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    try:
        course = load_course()
        with tempfile.TemporaryDirectory(prefix="highcard-") as scratch:
            for assignment in course:
                written = files.get_file_from_path(assignment_pages.overview_path(assignment))
                if written:
                    files.remove(written)
                rules = written.content_string if written else f"# {assignment.title}\n"
                for path, content in assignment_pages.site_files(assignment, rules, Path(scratch)).items():
                    files.append(File.generated(config, path, content=content))
    except UsageError as error:
        raise PluginError(str(error)) from None
    section = next(entry for entry in config.nav or () if "Assignments" in entry)
    section["Assignments"] = assignment_pages.navigation(course, section["Assignments"])
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    def fill(line: re.Match[str]) -> str:
        name, *words = shlex.split(line[1])
        if name not in INSERTS:
            raise PluginError(f"{page.file.src_uri}: there is no insert {name!r}; use one of {', '.join(INSERTS)}")
        try:
            return INSERTS[name](*words)
        except UsageError as error:
            raise PluginError(f"{page.file.src_uri}: {line[1]}: {error}") from None

    return INSERT_LINE.sub(fill, markdown)
