"""Grades the reference, the untouched release and every mutant, and reports what should not be."""

import dataclasses
from collections.abc import Callable, Iterator
from decimal import Decimal

from autograder.batch.workers import Workers, WorkerState, grade
from autograder.course.load import source_cells
from autograder.course.policy_text import plain_number
from autograder.course.reference import as_hand_in, reference_submission, sync_notebooks
from autograder.course.settings import EquivalentMutants, read_settings
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.records.source import SourceFile
from autograder.model import Assignment, Submission
from autograder.verify.mutants import Mutant, mutants

Finding = tuple[bool, str]  # does it hold, and what


def check_basics(assignment: Assignment, workers: Workers) -> Iterator[Finding]:
    yield True, f"the points add up to {plain_number(assignment.points)}"  # or it would not have loaded
    if not assignment.nbgrader_source:
        drifted = ", ".join(sync_notebooks(assignment, write=False))
        yield (
            not drifted,
            f"{drifted} differ from solutions/ (mend with --sync)" if drifted else "the notebooks match solutions/",
        )

    findings = workers.submit(grade, reference_submission(assignment)).result()
    faults = [
        f"{c.title}: {' '.join(text for _, text in c.lines)}" for c in findings.checks if c.lines or c.state == "failed"
    ]
    faults += [f"{d.kind} deduction at {d.where}: {d.reason}" for d in findings.deductions]
    faults += [*findings.review, *filter(None, [findings.unreadable])]
    yield (
        not faults,
        "\n".join(["the reference loses points:", *faults]) if faults else "the reference scores full marks",
    )

    findings = workers.submit(grade, _untouched_release(assignment)).result()
    free = [check.title for check in findings.checks if check.earned > Decimal(0) or check.state == "error"]
    yield (
        not free,
        "\n".join(["the untouched release passes or breaks:", *free]) if free else "the untouched release scores 0",
    )


def _untouched_release(assignment: Assignment) -> Submission:
    if assignment.nbgrader_source:
        return as_hand_in("release", assignment, lambda cell: cell.released)
    files = {book.name: SourceFile(f"{book.name}.ipynb", book.name, book.cells) for book in assignment.notebooks}
    parts = {part.name: files[part.notebook].name for part in assignment.parts}
    return Submission("release", assignment.name, tuple(files.values()), parts)


def _mutants(assignment: Assignment, reference: Submission) -> Iterator[tuple[Mutant, int]]:
    """Each with its cell's number. In a notebook, only the lines that students are not given are changed."""
    if not assignment.nbgrader_source:
        scripts = (file for file in reference.files if file.name.endswith(".py"))
        yield from ((mutant, 0) for file in scripts for mutant in mutants(file.name, file.cells[0].text))
        return
    for name, cells in source_cells(assignment).items():
        for number, cell in enumerate(cells, 1):
            if cell.answer and cell.kind == "code" and cell.points is None:
                lines, given = cell.source.split("\n"), cell.released.split("\n")
                for mutant in mutants(f"{name}.ipynb {cell.id}", parse_cell(cell.source)[1]):
                    if lines[mutant.line - 1] not in given:
                        yield mutant._replace(file=f"{name}.ipynb"), number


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
    for name in (name for name in kept if name not in excused):
        yield False, f"survivor at line {kept[name].line}: {name}"
    for mutant in (mutant for mutant, fate in fates.items() if fate == "error"):
        yield False, f"a test breaks on the mutant at line {mutant.line}: {mutant.name}"
    for name in sorted(excused.keys() - kept.keys()):
        yield False, f"equivalent.toml lists a mutant that is gone, or now loses points: {name}"
    unexplained = len(kept.keys() - excused.keys())
    yield (
        not unexplained,
        f"{len(every)} mutants: {len(every) - len(kept)} lose points, {len(kept) - unexplained} keep every stated rule "
        f"(equivalent.toml says why), {unexplained} survive",
    )


def _fate(worker: WorkerState, reference: Submission, mutant: Mutant, number: int) -> str:
    """The state of the first check that the mutant does not pass, or "passed"."""

    def mutated(file: SourceFile) -> SourceFile:
        cells = (cell._replace(text=mutant.text) if cell.number == number else cell for cell in file.cells)
        return file._replace(cells=tuple(cells))

    files = [mutated(file) if file.name == mutant.file else file for file in reference.files]
    grader = worker.grader(reference.assignment)
    code = [part for part in grader.assignment.parts if part.kind != "text"]
    likeliest_first = sorted(
        code, key=lambda p: (mutant.function not in p.functions, reference.parts[p.name] != mutant.file)
    )
    with grader.start(dataclasses.replace(reference, files=tuple(files))) as run:
        if run is None:
            return "failed"
        manual = {check.id for check in grader.assignment.checks if check.manual}
        states = (result.state for part in likeliest_first for result in run.run_part(part) if result.id not in manual)
        return next((state for state in states if state != "passed"), "passed")


def _read_equivalents(assignment: Assignment) -> dict[str, str]:
    path = assignment.folder / "equivalent.toml"
    if not path.exists():
        return {}
    groups = read_settings(path, dict[str, EquivalentMutants])
    return {name: group.reason for group in groups.values() for name in group.mutants}
