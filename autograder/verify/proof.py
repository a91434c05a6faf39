"""Grades the reference, the untouched release and every mutant, and reports what should not be."""

import dataclasses
import json
from collections.abc import Callable, Iterator
from decimal import Decimal

from autograder.batch.workers import Workers, WorkerState, our_fault
from autograder.course.load import source_cells
from autograder.course.notebooks import SourceCell
from autograder.course.policy_text import plain_number
from autograder.course.reference import as_hand_in, reference_submission, solution_files, sync_notebooks
from autograder.course.settings import EquivalentMutants, read_settings
from autograder.errors import UsageError
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.records.source import SourceFile, own_id
from autograder.model import Assignment, Findings, Submission
from autograder.release.bundle import files_beside
from autograder.verify.kernel_faults import kernel_faults
from autograder.verify.mutants import Mutant, mutants
from autograder.verify.rehearsal import hand_in_faults, uses_helper

ADVICE = (
    "\nA survivor is a wrong answer that gets full marks, so add a case that it fails. If it is not wrong, list it in "
    "equivalent.toml, beside the notebook:\n"
    '[harmless]\nreason = "Why it is."\nmutants = [{}]'
)
Finding = tuple[bool, str]  # does it hold, and what


def check_basics(assignment: Assignment, workers: Workers) -> Iterator[Finding]:
    if uses_helper(assignment):
        files_beside(assignment)  # a slip in the markers would be behind any other failure
        if not assignment.checks:
            yield False, "no cell gives points: make each check an Autograder tests cell"
            return
    yield True, f"the points add up to {plain_number(assignment.points)}"  # or it would not have loaded
    drifted = ", ".join(sync_notebooks(assignment, write=False))
    if drifted:
        yield False, f"{drifted} differ from solutions/ (mend with --sync)"
    elif solution_files(assignment):
        yield True, "the notebooks match solutions/"

    faults = _faults(workers.submit(_grade_openly, reference_submission(assignment)).result())
    yield _finding(faults, "the reference scores full marks", "the reference loses points:")

    findings = workers.submit(_grade_openly, as_hand_in("release", assignment, lambda cell: cell.released)).result()
    free = [check.title for check in findings.checks if check.earned > Decimal(0) or check.state == "error"]
    yield _finding(free, "the untouched release scores 0", "the untouched release passes or breaks:")

    if uses_helper(assignment) and not (faults or drifted):
        problems = [*kernel_faults(assignment)] or hand_in_faults(assignment).splitlines()
        yield _finding(problems, "the release's hand_in() passes the solution", "the release fails the solution:")


def _finding(faults: list[str], if_none: str, heading: str) -> Finding:
    return not faults, "\n".join([heading, *faults]) if faults else if_none


def _grade_openly(worker: WorkerState, submission: Submission) -> Findings:
    try:
        return worker.grader(submission.assignment).grade_openly(submission)
    except UsageError:
        raise
    except Exception as error:
        worker.restart()
        return our_fault(worker.assignments[submission.assignment], error)


def _faults(findings: Findings) -> list[str]:
    faults = []
    for check in (check for check in findings.checks if check.lines or check.state == "failed"):
        faults += [check.title, *(f"  {label}: {text}" for label, text in check.lines)]
    faults += [f"{each.kind} deduction at {each.where}: {each.reason}" for each in findings.deductions]
    return [*faults, *findings.review, *filter(None, [findings.unreadable])]


def _mutants(assignment: Assignment, reference: Submission) -> Iterator[tuple[Mutant, int]]:
    """Each with its cell's number. In a notebook, only the lines that students are not given are changed."""
    for file in (file for file in reference.files if file.name.endswith(".py")):
        yield from ((mutant, 0) for mutant in mutants(file.name, file.cells[0].text))
    items = [item for item in assignment.items if item.kind != "text" and reference.items[item.name].endswith(".ipynb")]
    for name, cells in source_cells(assignment).items():
        here = [item for item in items if item.notebook == name]
        for number, cell in enumerate((cell for cell in cells if not cell.added), 1):
            is_graded = any(not item.answers or own_id(name, cell.id) in item.answers for item in here)
            if cell.answer and cell.kind == "code" and cell.points is None and is_graded:
                yield from ((mutant, number) for mutant in _cell_mutants(name, cell))


def _cell_mutants(notebook: str, cell: SourceCell) -> Iterator[Mutant]:
    lines, given = cell.source.split("\n"), cell.released.split("\n")
    for mutant in mutants(f"{notebook}.ipynb {cell.id}", parse_cell(cell.source)[1], is_cell=True):
        if lines[mutant.line - 1] not in given:
            yield mutant._replace(file=f"{notebook}.ipynb")


def check_mutants(assignment: Assignment, workers: Workers, progress: Callable[[int, int], None]) -> Iterator[Finding]:
    reference = reference_submission(assignment)
    every = dict(_mutants(assignment, reference))
    futures = [workers.submit(_fate, reference, mutant, cell) for mutant, cell in every.items()]
    fates = {}
    for done, (mutant, future) in enumerate(zip(every, futures, strict=True)):
        progress(done, len(every))
        fates[mutant] = future.result()
    excused = _read_equivalents(assignment)
    kept = {mutant.name: mutant for mutant, fate in fates.items() if fate == "passed"}
    survivors = [name for name in kept if name not in excused]
    for name in survivors:
        yield False, f"survivor at line {kept[name].line}: {name}"
    for mutant in (mutant for mutant, fate in fates.items() if fate == "error"):
        yield False, f"a test breaks on the mutant at line {mutant.line}: {mutant.name}"
    for name in sorted(excused.keys() - kept.keys()):
        yield False, f"equivalent.toml lists a mutant that is gone, or now loses points: {name}"
    advice = ADVICE.format(json.dumps(survivors[0], ensure_ascii=False)) if survivors else ""
    yield (
        not survivors,
        f"{len(every)} mutants: {len(every) - len(kept)} lose points, {len(kept) - len(survivors)} keep every stated "
        f"rule (equivalent.toml says why), {len(survivors)} survive{advice}",
    )


def _fate(worker: WorkerState, reference: Submission, mutant: Mutant, number: int) -> str:
    """The state of the first check that the mutant does not pass, or "passed"."""

    def mutated(file: SourceFile) -> SourceFile:
        cells = (cell._replace(text=mutant.text) if cell.number == number else cell for cell in file.cells)
        return file._replace(cells=tuple(cells))

    files = [mutated(file) if file.name == mutant.file else file for file in reference.files]
    grader = worker.grader(reference.assignment)
    code = [item for item in grader.assignment.items if item.kind != "text"]
    likeliest_first = sorted(
        code, key=lambda p: (mutant.function not in p.functions, reference.items[p.name] != mutant.file)
    )
    with grader.start(dataclasses.replace(reference, files=tuple(files))) as run:
        if run is None:
            return "failed"
        manual = {check.id for check in grader.assignment.checks if check.manual}
        states = (result.state for item in likeliest_first for result in run.run_item(item) if result.id not in manual)
        return next((state for state in states if state != "passed"), "passed")


def _read_equivalents(assignment: Assignment) -> dict[str, str]:
    path = assignment.folder / "equivalent.toml"
    if not path.exists():
        return {}
    groups = read_settings(path, dict[str, EquivalentMutants])
    return {name: group.reason for group in groups.values() for name in group.mutants}
