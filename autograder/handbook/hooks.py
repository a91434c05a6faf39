"""What MkDocs calls: puts in the edition's pages and menu, and fills `<!-- insert: NAME WORDS -->` lines."""

import re
import shlex
import sys
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))  # MkDocs loads this file by its path

from autograder.course.imports import use_course
from autograder.errors import UsageError
from autograder.handbook import assignment_pages, menu
from autograder.handbook.edition import whole_kit
from autograder.handbook.inserts import find_insert
from autograder.temporary import temporary_folder

INSERT_LINE = re.compile(r"(?m)^<!-- insert: (.+) -->$")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    try:
        edition = config.extra["edition"] = config.extra.get("edition") or whole_kit()
        use_course(edition.assignments[0].course)
        written = edition.files()
        with temporary_folder() as scratch:
            for assignment in edition.assignments:
                summary = str(written.get(assignment_pages.overview_path(assignment), ""))
                written |= assignment_pages.site_files(assignment, summary, scratch, edition.browser)
    except UsageError as error:
        raise PluginError(str(error)) from None
    config.nav = menu.navigation(config.nav or [], edition.assignments, written.keys())
    theme = [file for file in files if file.src_dir != config.docs_dir and file.src_uri not in written]
    return Files([*theme, *(File.generated(config, path, content=data) for path, data in written.items())])


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, **_: object) -> str:
    def fill(line: re.Match[str]) -> str:
        try:
            name, *words = shlex.split(line[1])
            return find_insert(name, config.extra["edition"])(*words)
        except Exception as error:  # an insert runs the course's own code, which may have been changed in any way
            cause = error if isinstance(error, UsageError) else repr(error)
            advice = "Your own page of that name in the course's docs/ takes this one's place."
            raise PluginError(f"{page.file.src_uri}: {line[1]}: {cause}. {advice}") from None

    return INSERT_LINE.sub(fill, markdown)
