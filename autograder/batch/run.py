"""What every command does to an output folder: import a download, if it was given one, grade, and settle."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path

from autograder.batch import output
from autograder.batch.cache import Cache, grader_version
from autograder.batch.call import Call
from autograder.batch.copies import Copies
from autograder.batch.runner import Batch, BatchRunner, Graders, Progress
from autograder.batch.workers import Workers, private_folders, starting_sandbox, usable_cores
from autograder.course.choice import choose_course, course_line, is_still_course, shown
from autograder.course.drafts import Draft
from autograder.course.load import Course
from autograder.errors import UsageError
from autograder.gradebook.adjustment_rows import ensure_template
from autograder.gradebook.backups import back_up, keep_last_decisions
from autograder.gradebook.folder import CACHE, is_output, require_output
from autograder.gradebook.importing import Importer
from autograder.gradebook.migrations.output_folder import Migration
from autograder.gradebook.moves import moves, read_settled, under_present_keys, write_settled
from autograder.gradebook.roster import WorkKey
from autograder.gradebook.store import FORMAT, Import, Request, Store, open_store
from autograder.gradebook.term import Term
from autograder.intake import HandIn, find_hand_ins
from autograder.model import Assignment, Result
from autograder.reports.changes import change_lines
from autograder.reports.notices import control_warnings, draft_notice, draft_warning, notices, settings_warnings
from autograder.reports.wording import count
from autograder.sandbox.box import Sandbox
from autograder.similarity.programs import earlier_programs

__all__ = ["Call", "Run", "grade_batch", "open_run", "undo"]
Say = Callable[[str], None]


def no_progress(done: int, total: int) -> None:
    pass


def grade_batch(call: Call, say: Say = print, progress: Progress = no_progress) -> Batch:
    with open_run(call, say) as run:
        return run.update(progress)


def undo(call: Call, say: Say = print, progress: Progress = no_progress) -> Batch:
    """Takes back the last import, also one that was stopped."""
    require_output(call.out)
    with ExitStack() as stack:
        run = Run(call, stack, say)
        if run.store.format != FORMAT:
            run.prepare()
        if not (imports := run.store.imports()):
            raise UsageError(f"{call.out} holds no import to take back.")
        backup = back_up(call.out, "undo")
        with run.store.transaction():
            run.store.remove_import(imports[-1].id)
        say(f"Took back the import of {_described(imports[-1].request)}. The folder as it was is kept in {backup}.")
        try:
            run = Run(call, stack, say, run.store)  # that import may have brought another course
            run.prepare()
            return run.update(progress)
        except UsageError as error:
            raise UsageError(f"{error} Then run `autograde`: a second undo would take back another import.") from None


@contextmanager
def open_run(call: Call, say: Say = print) -> Iterator["Run"]:
    call.check()
    if call.path is None:
        require_output(call.out)
    with ExitStack() as stack:
        run = Run(call, stack, say)
        run.prepare()
        yield run


class Run:
    """Nothing is written until the call has proved sound, so that a mistyped command leaves no folder behind."""

    def __init__(self, call: Call, stack: ExitStack, say: Say, store: Store | None = None) -> None:
        self.call, self.out, self.say, self._stack = call, call.out, say, stack
        self._is_new = not is_output(self.out)
        if store:
            self.store = store
        self._students = 0
        self._turned_away: set[str] = set()  # the drafts that a download had work for

    @cached_property
    def store(self) -> Store:
        self._stack.enter_context(output.lock(self.out, self.say))
        return self._stack.enter_context(open_store(self.out))

    @cached_property
    def _migration(self) -> Migration:
        return Migration(self.store, output.earlier_results(self.out))

    @property
    def _is_current(self) -> bool:
        return not self._is_new and self.store.format == FORMAT

    @cached_property
    def _folder(self) -> Path:
        """The course's. Only an import can move an output folder to the course of the current folder."""
        if self._is_new:
            return choose_course(self.call.course, None, self.call.path)
        remembered = self.store.course() if self._is_current else self._migration.course()
        if remembered and not (self.call.course or self.call.path) and is_still_course(remembered):
            return remembered
        return choose_course(self.call.course, remembered, self.call.path)

    @cached_property
    def _sources(self) -> Course:
        return Course(self._folder)

    @cached_property
    def _loaded(self) -> tuple[dict[str, Assignment], dict[str, Draft]]:
        return self._sources.load_each(self.call.assignment)

    @property
    def course(self) -> dict[str, Assignment]:
        return self._loaded[0]

    @property
    def drafts(self) -> dict[str, Draft]:
        """The assignments that do not load. New work for them is not imported, and their results stay as they were."""
        return self._loaded[1]

    @cached_property
    def _hidden(self) -> list[Path]:
        """From student code."""
        call, sources = self.call, self._sources
        hidden = [call.path, call.out, *call.against]
        if self._is_current:
            hidden += [*self._against(), *(each.request.path for each in self.store.imports())]
        hidden += [path for folder in sources.folders.values() for path in private_folders(sources.path, folder)]
        return [*dict.fromkeys(filter(None, hidden))]

    @cached_property
    def _first_sandbox(self) -> Sandbox:
        return self._stack.enter_context(starting_sandbox(self._hidden))

    @cached_property
    def _workers(self) -> Graders:
        workers = self._stack.enter_context(self._start_workers())
        remembers = self._is_current and not self.call.path
        workers.protections.insist(
            require_sandbox=self.call.require_sandbox or (remembers and self.store.setting("require_sandbox", False)),
            unconfined=self.call.unconfined or (remembers and self.store.setting("unconfined", False)),
        )
        return workers

    def prepare(self) -> None:
        """Brings the store up to date: with its format, with an import that was stopped, and with this call's."""
        if not self.call.scheduler and (self._is_new or self._is_current):
            self._first_sandbox  # noqa: B018 - it starts while the course is read
        call, hand_ins = self.call, self._list(self.call.request)
        self._students = len(hand_ins)
        if call.path:
            self._workers  # noqa: B018 - it may refuse
        folder, course = self._folder, self.course
        is_current = self.store.format == FORMAT
        self.say(course_line(next(iter(course.values()))))
        if not is_current:
            self._require_loaded(each.assignment for each in output.earlier_results(self.out))
            self._migration.run(folder, course, self.say)
        self._is_new = False
        for stopped in (each for each in self.store.imports() if not each.finished):
            self._finish(stopped)
        if request := call.request:
            if request.replace and self.store.imports():
                self.say(f"Starting afresh. The folder as it was is kept in {back_up(self.out, 'replace')}.")
            self._import(self.store.begin_import(request, folder), request, hand_ins)
        with self.store.transaction():
            self.store.move_course(folder)
            if call.path:
                self.store.set("require_sandbox", call.require_sandbox)
            if call.path or call.unconfined:
                self.store.set("unconfined", call.unconfined)
            if call.against or call.replace:
                self.store.set("against", [*map(self.store.relative, call.against)])

    def update(self, progress: Progress = no_progress) -> Batch:
        """Grades what has no findings, settles what has changed, and says which totals moved."""
        store, out, course = self.store, self.out, self.course
        earlier, with_work = self._results_outside_course(), store.first_imports().keys() - {""}
        if with_work.isdisjoint(course):
            self._require_loaded(with_work)
        # Where slip days were spent, the other assignments' marks depend on this one's due time.
        self._require_loaded(each.assignment for each in earlier.values() if each.slip_days and each.slip_days.used)
        term = Term(store, course, earlier)
        workers = self._workers
        ensure_template(out)
        held = [course[name] for name in term.roster.assignments if name in course]
        cache = Cache(out / CACHE, grader_version(str(workers.protections), workers.environment), held)
        others = list(earlier_programs(self._against(), [*course.values()], out, self.say))
        copies = Copies(out, cache)
        batch = BatchRunner(term, out, cache, copies, workers).run(progress)
        batch.notices = notices(batch.results, course, term.roster, batch.on_time)
        batch.ungraded = sorted(self.drafts.keys() & {*with_work, *self._turned_away})
        batch.notices += [draft_notice(name, each) for name, each in self.drafts.items() if name not in batch.ungraded]
        facts = {"course": next(iter(course.values())).course_name, "protections": batch.protections}
        pairs = copies.search(course, others)
        warnings = [
            *control_warnings(batch.unsound),
            *(draft_warning(name, self.drafts[name], name in self._turned_away) for name in batch.ungraded),
            *settings_warnings(next(iter(course.values()))),
            *map(str, batch.stray_rows),
        ]
        output.write_reports(out, batch, facts, pairs, [*warnings, *batch.notices])
        for warning in warnings:  # in every run, until the cause is mended
            self.say(warning)
        told = batch.notices.copy()
        if pairs:
            told.append(f"Similar code: {count(len(pairs), 'pair')}, on the class page and in similar.csv.")
        batch.new_notices = [text for text in told if text not in store.setting("notices", [])]
        stored = read_settled(store)
        batch.before = under_present_keys(stored, term.roster)
        moved = moves(batch.before, batch.settled) if batch.before else []
        batch.has_moves = bool(moved)
        for line in change_lines(moved):
            self.say(line)
        with store.transaction():  # last, so that a run which is stopped lists the same moves again
            write_settled(store, stored, batch.settled)
            store.remember(name for each in batch.results if each.is_credited for name in (each.student, each.name))
            store.set("notices", told)
            term.record()
        keep_last_decisions(out)
        return batch

    def _list(self, request: Request | None) -> Sequence[HandIn]:
        if not (request and request.path):
            return []
        self._require_loaded([request.assignment or ""])
        known = [*self.course.values(), *(draft.outline for draft in self.drafts.values())]
        wanted = [each for each in known if request.assignment in (None, each.name)]
        if not wanted:
            raise UsageError(f"There is no assignment {request.assignment!r}.")
        return self._stack.enter_context(find_hand_ins(request.path, wanted, skip=self.out))

    def _import(self, number: int, request: Request, hand_ins: Sequence[HandIn]) -> None:
        """Its row is in the store from the start, so that a later command can finish it, or take it back."""
        importer = Importer(self.store, self.course, self.drafts, number, self.say)
        try:
            importer.run(request, hand_ins)
        except Exception:  # it would stop every later command in the same way
            self.store.remove_import(number)
            raise
        self._turned_away |= importer.turned_away
        if any(each.id == number for each in self.store.imports()):
            self.say(f"Imported {_described(request)}: {count(importer.added, 'new attempt')}.")
        else:
            self.say(f"Nothing is new in {_described(request)}.")

    def _finish(self, stopped: Import) -> None:
        self.say(f"Finishing the import of {_described(stopped.request)}, which was stopped.")
        try:
            self._import(stopped.id, stopped.request, self._list(stopped.request))
        except UsageError as error:
            self.store.remove_import(stopped.id)
            text = f"That import cannot be finished, and none of it counts: {error}"
            if not self.call.path:
                raise UsageError(text) from None
            self.say(text)

    def _require_loaded(self, names: Iterable[str]) -> None:
        if broken := self.drafts.keys() & set(names):
            raise UsageError(self.drafts[min(broken)].error)

    def _results_outside_course(self) -> dict[WorkKey, Result]:
        if not (gone := self.store.first_imports().keys() - {"", *self.course}):
            return {}
        results = output.earlier_results(self.out)
        return {(each.student, each.assignment): each for each in results if each.assignment in gone}

    def _against(self) -> list[Path]:
        return [*map(self.store.absolute, self.store.setting("against", []))]

    def _start_workers(self) -> AbstractContextManager[Graders]:
        call, course = self.call, list(self.course.values())
        if call.scheduler:
            from autograder.batch.cluster import connect

            return connect(call.scheduler, course)
        jobs = call.jobs or usable_cores()
        count = min(jobs, self._students) if self._is_new else jobs
        return closing(Workers(course, self._hidden, count, self._first_sandbox))


def _described(request: Request) -> str:
    return (
        " and ".join(shown(path) for path in (request.path, *request.times) if path) or "an earlier version's results"
    )
