"""A course of four small assignments, and an output folder to grade it into. Every student is invented."""

import shutil
from dataclasses import replace

from autograder.batch import copies, outcomes
from autograder.batch.run import Call, grade_batch, undo
from autograder.export.run import export
from tests.files import table, write_files, zipped
from tests.small_course import cell, notebook

# In the order of their due times, which is not that of their names. Each asks for n times a number.
TIMES = {"twice": 2, "thrice": 3, "fivefold": 5, "tenfold": 10}
DUE = {"twice": "09-10", "thrice": "09-20", "fivefold": "10-01", "tenfold": "10-10"}
REPORTS = ("results.json", "grades.csv", "term.csv", "similar.csv", "index.html")
WITH_ESSAY = ("fivefold", "tenfold")
CRITERIA = "**6 points are given by a person**, 2 for each of these:\n\n- *True*\n- *Complete*\n- *Clear*"


def term_course(folder, slip_days=0):
    """6 points for positive numbers, 4 for negative ones, 6 for an essay where there is one, and -2 a day late."""
    files = {"course.toml": f'name = "Night class"\ntimezone = "Europe/Berlin"\nslip_days = {slip_days}\n'}
    for name, factor in TIMES.items():
        answer = f"def {name}(n):\n    ### BEGIN SOLUTION\n    return {factor} * n\n    ### END SOLUTION"
        deductions = "[deductions]\nzip = 2\nlate_per_day = 2\n"
        rubric = f"due = 2026-{DUE[name]}T17:00:00\n{deductions}[items.{name}]\npoints = 10\n"
        files[f"solutions/{name}/{name}.py"] = code(name)
        files[f"assignments/{name}/{name}.ipynb"] = notebook(
            cell(answer, id="code", answer=True),
            cell(f"assert {name}(1) == {factor}", id="positive", points=6),
            cell(f"assert {name}(-1) == -{factor}", id="negative", points=4),
        )
        if name in WITH_ESSAY:
            rubric += '[items.essay]\nkind = "text"\npoints = 6\n'
            essay = cell("Because.", "markdown", id="essay-why", points=6, answer=True)
            files[f"assignments/{name}/essay.ipynb"] = notebook(cell(CRITERIA, "markdown"), essay)
        files[f"assignments/{name}/rubric.toml"] = rubric
    return write_files(folder, files)


def code(name, right=True):
    return f"def {name}(n):\n    return {TIMES[name]} * {'n' if right else 'abs(n)'}\n"


def work(name, right=True, essay="It multiplies.", more=""):
    files = {f"{name}.py": f"{code(name, right)}\n\n{more}"}
    return zipped(files | ({"essay.md": essay} if name in WITH_ESSAY else {}))


def template(name, more=""):
    """The files of an assignment that nobody has begun."""
    stub = f"def {name}(n):\n    # YOUR CODE HERE\n    raise NotImplementedError()\n{more}"
    return {f"{name}/{name}.ipynb": notebook(cell(stub, id="code", answer=True))}


def written(out):
    """Every report, by its path."""
    paths = [*out.glob("feedback/*"), *out.glob("similar/*"), *(out / name for name in REPORTS)]
    return {path.relative_to(out).as_posix(): path.read_text("utf-8") for path in paths}


def assert_as_from_scratch(out):
    """A copy with only the store, people's sheets and the findings must come to the same reports."""
    copy = out.with_name("from scratch")
    made = ("feedback", "similar", *REPORTS, outcomes.FOLDER, copies.PROFILES, copies.SEARCHES)
    shutil.copytree(out, copy, ignore=shutil.ignore_patterns(*made))
    grade_batch(Call(out=copy, jobs=1), str)
    assert written(out) == written(copy)
    shutil.rmtree(copy)


class Folder:
    def __init__(self, root, slip_days=0):
        self.root, self.out, self.said = root, root / "grades", []
        self.call = Call(root / "download", self.out, course=term_course(root / "course", slip_days), jobs=1)

    def grade(self, files=None, at="download", times=None, **options):
        """Puts a download in the place of whatever was `at` that path, and returns the totals."""
        if files is not None:
            shutil.rmtree(self.root / at, ignore_errors=True)
            write_files(self.root / at, files)
        if times is not None:
            options["times"] = (write_files(self.root, {"times.csv": times}) / "times.csv",)
        self.said.clear()
        return self._totals(grade_batch(replace(self.call, path=at and self.root / at, **options), self.said.append))

    def update(self, **options):
        return self.grade(at=None, **options)

    def undo(self):
        self.said.clear()
        return self._totals(undo(Call(out=self.out, jobs=1), self.said.append))

    def export(self, sheet, name="sheet.csv", **options):
        self.said.clear()
        return export(write_files(self.root, {name: sheet}) / name, self.out, say=self.said.append, **options)

    def told(self):
        return "\n".join(self.said)

    def _totals(self, batch):
        self.batch = batch
        self.results = {(each.student, each.assignment): each for each in self.batch.results}
        return {key: each.total for key, each in self.results.items()}

    def adjust(self, *rows):
        write_files(self.out, {"adjustments.csv": "\n".join(["student,assignment,action,value,reason", *rows])})

    def review(self):
        notes = (note for each in self.batch.results for note in each.review)
        return "\n".join(map(str, [*notes, *self.batch.stray_rows]))

    def term(self):
        return [list(row.values()) for row in table(self.out / "term.csv")]
