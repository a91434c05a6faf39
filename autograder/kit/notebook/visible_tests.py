"""Hooks into a Jupyter kernel, and runs the visible tests there."""

import ast
import builtins
import contextlib
import functools
import inspect
import os
import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from autograder.kit.analysis.exits import last_name
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.execute.driver import Driver
from autograder.kit.execute.facts import facts_for_tests
from autograder.kit.execute.loader import Loader, Surroundings
from autograder.kit.execute.program import is_ours
from autograder.kit.execute.scores import compile_steps, last_value
from autograder.kit.files.data import named_files
from autograder.kit.files.documents import Document
from autograder.kit.notebook.folder import Folder, Saved
from autograder.kit.notebook.history import History
from autograder.kit.notebook.importer import ItemImporter
from autograder.kit.notebook.live import LiveCode, LiveLoader
from autograder.kit.notebook.memory import MemoryLimiter, rare_collections
from autograder.kit.notebook.output import LimitedDisplay, LimitedStream, quiet_stop
from autograder.kit.notebook.recipes import imported_versions
from autograder.kit.notebook.restart import out_of_date
from autograder.kit.notebook.saved_tests import names_for_tests, scratch_folder, unseed
from autograder.kit.notebook.script_runs import ScriptRuns
from autograder.kit.notebook.unsaved import leave_notes
from autograder.kit.records.plan import ItemPlan
from autograder.kit.records.source import DataFile
from autograder.kit.records.values import shorten
from autograder.kit.testing.plain_cells import empty_call
from autograder.kit.testing.runs import CheckFailed, fail
from autograder.kit.testing.session import Session, active_session

RESTART = "If in doubt, save the notebook, and choose Kernel → Restart Kernel and Run All Cells."
GUESSED = "This tested the cell that starts `{}`. If that is not your answer, run your answer and then this test."


class Kernel:
    def __init__(self, shell: Any, folder: Folder) -> None:
        self.shell, self.folder, self.plan = shell, folder, folder.plan
        self.history = History(folder, shell.history_manager.input_hist_raw)
        self.scripts = ScriptRuns(self.history)
        self.importer = ItemImporter(folder)
        self.display = LimitedDisplay(shell.display_pub, self.where)
        self.is_edited = "NBGRADER_EXECUTION" not in os.environ  # nbgrader runs a copy of its own, from the top
        self.test: list[ast.stmt] = []  # taken out of the cell that is running
        shell.events.register("pre_run_cell", self.before_cell)
        shell.events.register("post_run_cell", self.after_cell)
        shell.ast_transformers.append(self)
        vars(folder.helper).update(_run_test=self.run_test, _refuse_forbidden=self.refuse_forbidden)
        sys.meta_path.insert(0, self.importer)

    def before_cell(self, info: Any) -> None:
        self._lift_limits()
        self.history.add(info.raw_cell, getattr(info, "cell_id", None) or "")
        self.importer.refresh()
        self.display.shown = 0
        limit = self.plan.output_mb * 2**20
        sys.stdout, sys.stderr = (LimitedStream(stream, limit, self.where) for stream in (sys.stdout, sys.stderr))

    def after_cell(self, result: Any) -> None:
        self._lift_limits()
        if self.is_edited and result and result.info and (run := self.history.latest(result.info.raw_cell)):
            run.stopped_at = 0 if result.success else self._line_of(result.error_in_exec)
            if any(isinstance(each, ast.ImportFrom) for each in run.finished):
                run.imported = imported_versions(run.finished, self.folder.top_documents())
            leave_notes(self.history, run)

    def _line_of(self, error: BaseException | None) -> int:
        """Where the cell stopped. One that Python cannot read stops at its start."""
        frames = traceback.walk_tb(error.__traceback__) if error else ()
        return next((line for frame, line in frames if frame.f_globals is self.shell.user_global_ns), 1)

    def _lift_limits(self) -> None:
        sys.stdout, sys.stderr = (s.stream if isinstance(s, LimitedStream) else s for s in (sys.stdout, sys.stderr))

    def where(self) -> str:
        """The line of a cell that is running."""
        for frame in inspect.stack(0):
            if label := self.shell.compile.format_code_name(frame.filename):
                return f" at cell {label[1].removeprefix('In')}, line {frame.lineno}"
        return ""

    def visit(self, cell: ast.Module) -> ast.Module:
        """IPython shows us each cell. A test is set apart, as the student's variables may hide names that it needs."""
        first = next((index for index, statement in enumerate(cell.body) if self._is_test(statement)), None)
        frames = traceback.walk_stack(inspect.currentframe())
        if any(frame.f_code.co_name == "safe_execfile_ipy" for frame, _ in frames):  # %run is after the functions
            cell.body = [each for each in cell.body if isinstance(each, ast.FunctionDef) or not is_ours(each)]
        elif first is not None:
            self.test = cell.body[first:]
            # On the test's own line, so that a failure does not seem to stop the code above it.
            cell.body[first:] = [ast.increment_lineno(self._call("_run_test()")[0], self.test[0].lineno - 1)]
        elif self._forbidding and (number := self._forbidding.get(ast.dump(cell))) is not None:
            cell.body[:0] = self._call(f"_refuse_forbidden({number})")  # then it runs as any other cell does
        return cell

    @functools.cached_property
    def _forbidding(self) -> dict[str, int]:
        """The number of each test whose item forbids something, by its syntax."""
        tests = ((number, test) for number, test in enumerate(self.plan.tests) if self.plan.items[test.item].forbid)
        return {ast.dump(parse_cell(test.source)[0]): number for number, test in tests}

    def _call(self, text: str) -> list[ast.stmt]:
        return ast.parse(f"__import__({self.plan.helper!r}).{text}").body

    def _is_test(self, statement: ast.stmt) -> bool:
        if not (isinstance(statement, ast.With) and last_name(opening := statement.items[0].context_expr) == "check"):
            return False
        match opening:
            case ast.Call(args=[ast.Constant(value=str(title))]):
                return self.plan.item_for(title) is not None
        return re.split(r"""["':]""", ast.unparse(opening) + "::")[1] in self.plan.items

    def run_test(self) -> Any:
        """Returns the value of the cell's last line, which nbgrader may take for the score."""
        own = {name: value for name, value in self.shell.user_ns.items() if name not in vars(builtins)}
        names = own | names_for_tests(self.folder) | {"__name__": "test"}
        return last_value(compile_steps(self.test, sys._getframe(1).f_code.co_filename), names)

    def refuse_forbidden(self, number: int) -> None:
        test = self.plan.tests[number]
        with self._testing(test.item, test.title):
            empty_call(active_session()).must_not_crash()

    @contextlib.contextmanager
    def check(self, title: str) -> Iterator[None]:
        if (item := self.plan.item_for(title)) is None:
            raise ValueError(f"A practice check's title starts with one of {', '.join(self.plan.items)}, and a colon.")
        stopped = f"You stopped this test: {title}"
        with quiet_stop(stopped), rare_collections(), self._testing(item.name, title), self._with_data():
            yield
        print(f"Passed: {title}")

    def _with_data(self) -> contextlib.AbstractContextManager[None]:
        """As in the grader, each test gets fresh copies of the data files. So it cannot spoil the student's either."""
        if not (self.plan.files or self.folder.data):
            return contextlib.nullcontext()
        saved = self.folder.read(facts_for_tests)
        named, _ = named_files(saved.files, str, "\n".join(run.text for run in self.history.runs))
        own = [*saved.work.data.values(), *(DataFile(path, saved.files[path].read()) for path in named)]
        return scratch_folder(self.folder, own)

    def _testing(self, name: str, title: str) -> contextlib.AbstractContextManager[None]:
        testing = self._testing_script if name in self.plan.scripts else self._testing_functions
        return testing(self.folder.read(facts_for_tests), self.plan.items[name], title)

    @contextlib.contextmanager
    def _testing_script(self, saved: Saved, item: ItemPlan, title: str) -> Iterator[None]:
        """The script runs afresh, as in the grader, so what the kernel's variables hold makes no difference."""
        program = self.scripts.program(saved, item, _notebook_of(saved, item))
        try:
            with Session(item, Driver(MemoryLimiter(program), self.folder.helper), saved.student).active():
                yield
        except CheckFailed as failure:
            failure.title = title
            if guess := self.scripts.guessed.get(item.name):
                failure.lines.append(("Note", GUESSED.format(shorten(guess.text.partition("\n")[0], 60))))
            elif not self.history.latest(program.texts.get(program.script_cells.get(item.name, ("", 0)), "")):
                failure.lines.append(("Note", "Run the cell with your answer first, and then this one."))
            raise failure.with_traceback(None) from None
        finally:
            unseed()

    @contextlib.contextmanager
    def _testing_functions(self, saved: Saved, item: ItemPlan, title: str) -> Iterator[None]:
        """The test fails if it passes only on code that a restart would not bring back."""
        stale = self._out_of_date(saved, item, title) if self.is_edited else []
        live = LiveCode(self.shell, self.folder, saved.program, self.history.statements())
        stale += [f"{file} has changed since it was imported. Restart the kernel." for file in live.changed_files]

        def new_loader(around: Surroundings) -> Loader:
            self.importer.testing = LiveLoader(live, item.notebook, around)
            return self.importer.testing

        driver = Driver(MemoryLimiter(saved.program), self.folder.helper, new_loader)
        try:
            with Session(item, driver, saved.student).active():
                yield
            if stale:
                fail(("Problem", "What passed is not what your notebook now says."))
        except CheckFailed as failure:
            failure.title = title
            failure.lines += [("Note", note) for note in (*stale[:4], *self._unreadable(saved))]
            if stale:
                failure.lines.append(("Note", RESTART))
            raise failure.with_traceback(None) from None
        finally:
            self.importer.testing = None
            live.restore()
            unseed()

    def _out_of_date(self, saved: Saved, item: ItemPlan, title: str) -> list[str]:
        """Of the item's functions, or of those that a practice test calls."""
        notebook = _notebook_of(saved, item)
        called = re.findall(r"""["'](\w+)\(""", self.history.runs[-1].text)
        is_practice = called and all(
            title not in (test.title, test.title.partition(": ")[2]) for test in self.plan.tests
        )
        return out_of_date(self.history, notebook, saved.documents, set(called if is_practice else item.functions))

    def _unreadable(self, saved: Saved) -> list[str]:
        """The syntax errors in the saved files that the test loaded."""
        loaded = self.importer.testing.modules if self.importer.testing else ()
        return [f"Python cannot read {at}. {why}" for at, why in saved.student.facts.syntax_errors if at.file in loaded]


def _notebook_of(saved: Saved, item: ItemPlan) -> Document | None:
    notebooks = {each.path: each for each in saved.documents if each.form == "notebook"}
    return notebooks.get(saved.work.items.get(item.name, "")) or notebooks.get(f"{item.notebook}.ipynb")
