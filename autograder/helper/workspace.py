"""Runs checks where the student works: in a kernel, under pytest or from a terminal."""

import contextlib
import importlib
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.helper.driver import Driver
from autograder.helper.folder import own_text, read_folder
from autograder.helper.plan import Plan, read_plan
from autograder.helper.program import Program
from autograder.helper.runs import CheckFailed
from autograder.helper.session import Session
from autograder.helper.source import LIVE_NOTEBOOK, Cell, Place, SourceFile
from autograder.helper.style import survey

RELEASED_PLAN: dict[str, Any] = {}  # a release fills this in


class Workspace:
    current: "Workspace | None" = None

    def __init__(self, helper: ModuleType) -> None:
        self.helper = helper
        self.folder = Path(helper.__file__ or "").resolve().parent
        settings = RELEASED_PLAN
        if not settings:  # an instructor's source notebook, or stock nbgrader
            settings, self.folder = importlib.import_module("autograder.course.kernel").locate(
                Path(helper.__file__ or "")
            )
        self.plan: Plan = read_plan(settings)
        self.shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self.borrowed: dict[str, Any] = {}
        self.cell_ids: dict[int, str] = {}
        self.caught: dict[Place, str] = {}

    def before_cell(self, info: Any) -> None:
        if re.search(r"^with check\(", info.raw_cell, re.MULTILINE):
            # A student's own variable may have taken a name that the test needs.
            names, words = self.shell.user_ns, set(re.findall(r"\w+", info.raw_cell)) - self.plan.functions.keys()
            ours = {word: value for word, value in vars(self.helper).items() if word in words}
            self.borrowed = {word: names[word] for word in words if word in names}
            names.update(ours)
        if getattr(info, "cell_id", None) and info.store_history:
            self.cell_ids[len(self.shell.history_manager.input_hist_raw) - 1] = info.cell_id

    def after_cell(self, result: Any) -> None:
        self.shell.user_ns.update(self.borrowed)
        self.borrowed = {}

    def live_file(self, notebook: str) -> SourceFile:
        """The latest run of each cell, so that work is tested before it is saved."""
        cells: dict[str, Cell] = {}
        for number, text in enumerate(self.shell.history_manager.input_hist_raw):
            key = self.cell_ids.get(number, text)
            cells.pop(key, None)
            cells[key] = Cell("code", text, number)
        return SourceFile(LIVE_NOTEBOOK, notebook, tuple(cells.values()))

    def program(self, live: SourceFile | None = None) -> Program:
        return Program(self.plan, *read_folder(self.folder, self.plan, live))

    @contextlib.contextmanager
    def session(self, part: str, program: Program) -> Iterator[Session]:
        driver = Driver(program, self.helper, lambda question: None)

        def direct(request: dict[str, Any], answer: Any) -> dict[str, Any]:
            driver.send = answer
            reply: dict[str, Any] = json.loads(json.dumps(driver.handle(request)))
            return reply

        facts = survey(program)
        session = Session.current = Session(self.plan.parts[part], direct, self.caught)
        session.main_only, session.functions = facts["has_main"], facts["functions"]
        session.writing = {
            name: own_text(program.files[file], "markdown", self.plan) for name, file in program.parts.items()
        }
        try:
            yield session
        finally:
            Session.current = None
            random.seed()  # or the student's next game would always be the same one
            if "numpy.random" in sys.modules:
                sys.modules["numpy.random"].seed()


@contextlib.contextmanager
def check(title: str) -> Iterator[None]:
    """One test. The title starts with its part's name and a colon."""
    if Session.current:  # whoever started that session reports the outcome
        yield
        return
    workspace = Workspace.current
    if workspace is None or workspace.shell is None:
        raise RuntimeError("Run this test in its notebook, or run all the tests with hand_in().")
    part = workspace.plan.parts[title.partition(":")[0]]
    # A cell that is run again gets a new number, but a saved file's loop may have been mended in its old place.
    workspace.caught = {place: kind for place, kind in workspace.caught.items() if place.file == LIVE_NOTEBOOK}
    program = workspace.program(None if part.kind == "text" else workspace.live_file(part.notebook))
    try:
        with workspace.session(part.name, program):
            yield
    except CheckFailed as failure:
        failure.title = title
        raise failure.with_traceback(None) from None
    print(f"Passed: {title}")
