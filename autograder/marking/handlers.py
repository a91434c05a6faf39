"""The routes that we add to nbgrader's formgrader, or put in front of its own."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from nbgrader.server_extensions.formgrader import apihandlers, handlers
from nbgrader.server_extensions.formgrader.base import BaseApiHandler, check_xsrf
from tornado import web

from autograder.gradebook.answers import is_same_answer
from autograder.gradebook.by_hand import stored_rows
from autograder.gradebook.folder import GRADEBOOK

ROWS_OF_PAGE = "SELECT id FROM grade WHERE notebook_id = :page UNION SELECT id FROM comment WHERE notebook_id = :page"
REMOVED = "id NOT IN (SELECT id FROM grade) AND id NOT IN (SELECT id FROM comment)"
SAME_WORK = f"(assignment, student) IN (SELECT assignment, student FROM highcard_mark WHERE id IN ({ROWS_OF_PAGE}))"


class ThisRunOnly(BaseApiHandler):  # type: ignore[misc]
    """A page from before a restart may show an answer or a mark that has changed since."""

    def prepare(self) -> Any:
        if self.request.headers.get("X-Highcard-Run", self.settings["highcard_run"]) != self.settings["highcard_run"]:
            raise web.HTTPError(409)
        return super().prepare()


class Grade(ThisRunOnly, apihandlers.GradeHandler):  # type: ignore[misc]
    pass


class Comment(ThisRunOnly, apihandlers.CommentHandler):  # type: ignore[misc]
    pass


class Notes(ThisRunOnly):
    """Marks on an answer that has changed, or on a cell that is gone. nbgrader can resolve only a score."""

    @web.authenticated
    def get(self) -> None:
        with _gradebook() as database:
            own = f"SELECT id, {REMOVED} FROM highcard_mark WHERE {SAME_WORK}"
            removed = dict(database.execute(own, {"page": self.get_argument("submission_id")}))
            rows = [(key, row) for key in removed for row in stored_rows(database, key)]
        notes = [
            {"id": key, "cell": row.cell, "removed": bool(removed[key])}
            for key, row in rows
            if removed[key] or not is_same_answer(row.mark.answer, row.shown)
        ]
        self.write({"notes": notes})

    @web.authenticated
    @check_xsrf  # type: ignore[untyped-decorator]
    def put(self, key: str) -> None:
        with _gradebook() as database:
            database.execute(f"DELETE FROM highcard_mark WHERE id = ? AND {REMOVED}", (key,))
            database.execute("UPDATE highcard_mark SET given_on = shown WHERE id = ?", (key,))
            open_still = "manual_score IS NULL AND auto_score IS NULL"
            database.execute(f"UPDATE grade SET needs_manual_grade = ({open_still}) WHERE id = ?", (key,))
        self.write({})


class ListScript(web.RequestHandler):
    """nbgrader's lists join a last and a first name with a comma, and a student of ours may have just an id."""

    def get(self, name: str) -> None:
        script = Path(handlers.static_path, "js", name).read_text(encoding="utf-8")
        self.set_header("Content-Type", "text/javascript")
        self.write(
            script.replace('last_name + ", " + first_name', '[last_name, first_name].filter(Boolean).join(", ")')
        )


@contextmanager
def _gradebook() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(GRADEBOOK.name, timeout=30)) as database, database:  # the server works in its folder
        yield database


ROUTES = [
    (r"/formgrader/api/grade/([^/]+)", Grade),
    (r"/formgrader/api/comment/([^/]+)", Comment),
    (r"/formgrader/api/highcard/notes", Notes),
    (r"/formgrader/api/highcard/notes/([^/]+)", Notes),
    (r"/formgrader/static/js/((?:gradebook_notebook_submissions|manage_students|manage_submissions)\.js)", ListScript),
]
