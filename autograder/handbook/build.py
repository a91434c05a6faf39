"""`highcard handbook`: builds a course's site aside, searches it for secrets, and only then puts it in place."""

import contextlib
import html
import logging
import shutil
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from logging.handlers import BufferingHandler
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException
from mkdocs.utils import clean_directory

from autograder.errors import UsageError
from autograder.handbook import lite
from autograder.handbook.edition import KIT, Edition
from autograder.handbook.leaks import Secrets
from autograder.kit.files.text import listed
from autograder.temporary import temporary_folder

SIGNS = ("handbook.css", "search/search_index.json")  # a folder that has both is an earlier build


def build_site(edition: Edition, out: Path, pyodide: Path | None, say: Callable[[str], None], hook: Path) -> None:
    """`hook` is one for MkDocs to run beside the handbook's own."""
    _refuse_other_folders(out, edition.assignments[0].course)
    if pyodide and not pyodide.exists():
        raise UsageError(f"--pyodide: there is no {pyodide}")
    with temporary_folder() as site:
        _run_mkdocs(edition, site, hook)
        if edition.browser:
            lite.add_notebooks(edition.assignments, site, pyodide, say)
        # An instructor may well have taken a solution from the kit's examples.
        leaks = Secrets(edition.assignments, also_public=(KIT / "docs").rglob("*.md")).found_in(site)
        if leaks:
            source, (file, piece) = next(iter(leaks.items()))
            more = f", and text from {len(leaks) - 1} more private places" if len(leaks) > 1 else ""
            raise UsageError(
                f"The site was not written, as its {file} would show private text from {source}{more}: {piece}"
            )
        out.mkdir(parents=True, exist_ok=True)
        clean_directory(str(out))  # which keeps hidden files, such as .git
        for path in site.iterdir():
            shutil.move(path, out)
    if unlinked := edition.unlinked():
        say(f"Left out of the site, as no page links to them: {listed(unlinked, 10)}.")


def _refuse_other_folders(out: Path, course: Path) -> None:
    if any(out.resolve().is_relative_to(course / folder) for folder in ("assignments", "source", "solutions", "docs")):
        raise UsageError(f"{out} is inside the course's sources; choose another folder with --out")
    is_ours = all((out / sign).is_file() for sign in SIGNS)
    if out.exists() and not is_ours and (not out.is_dir() or any(out.glob("[!.]*"))):
        raise UsageError(f"{out} exists and is not a handbook, so it is left alone. Choose another folder with --out.")


def _run_mkdocs(edition: Edition, site: Path, hook: Path) -> None:
    log, kept = logging.getLogger("mkdocs"), BufferingHandler(1000)
    kept.setLevel(logging.WARNING)
    log.addHandler(kept)
    try:
        config = load_config(
            str(KIT / "mkdocs.yml"),
            site_dir=str(site),
            site_name=html.escape(edition.assignments[0].course_name),  # the theme escapes nothing
            site_description="",
            hooks=[str(Path(__file__).with_name("hooks.py")), str(hook)],
            watch=[],
            extra={"edition": edition},
            strict=True,
        )
        config.theme.static_templates.discard("404.html")  # its links would have to know where the site is served
        build(config)
    except MkDocsException as error:
        causes = [record.getMessage() for record in kept.buffer if not record.getMessage().startswith("Error reading")]
        raise UsageError(f"The handbook could not be built. {' '.join(causes[:3]) or error}") from None
    finally:
        log.removeHandler(kept)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def serve(site: Path, port: int, say: Callable[[str], None]) -> None:
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(QuietHandler, directory=str(site)))
    except OSError as error:
        raise UsageError(f"Cannot serve on port {port}: {error.strerror}. Choose another with --port.") from None
    with server, contextlib.suppress(KeyboardInterrupt):
        say(f"Serving it to this computer alone, at http://127.0.0.1:{server.server_port}/ . Ctrl-C stops.")
        server.serve_forever()
