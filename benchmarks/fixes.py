"""Grades real students' failing attempts as an ordinary nbgrader course, and counts the fixes that are found.

python -m benchmarks.fixes DATA [--part unread] [--every N] [--details]

DATA is data.zip from github.com/githubhuyang/refactory, or the folder that it unpacks to: attempts by students of the
National University of Singapore (Hu, Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019).

The edits were worked out on the first third of the attempts at questions 1 to 3, which is the part `read`. The other
two thirds are `unread`, and questions 4 and 5 are `apart`.
"""

import argparse
import ast
import json
import random
import re
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from autograder.batch.run import Call, grade_batch
from autograder.model import Fix, Result
from benchmarks.ordinary_course import cell, notebook, write

PARTS = {"read": (1, 2, 3), "unread": (1, 2, 3), "apart": (4, 5)}
MOST_LINES, UNSEEN_INPUTS = 3, 60
MONTHS = ("January", "February", "May", "June", "July")


def searches(rng: random.Random) -> str:
    numbers = sorted(rng.choices(range(-20, 20), k=rng.randint(0, 7)))
    return f"search({rng.randint(-22, 22)}, {rng.choice([list, tuple])(numbers)})"


def birthdays(rng: random.Random) -> str:
    dates = tuple(rng.sample([(month, str(day)) for month in MONTHS for day in range(14, 20)], rng.randint(1, 8)))
    function = rng.choice(["unique_day", "unique_month", "contains_unique_day"])
    return f"{function}({str(rng.randint(14, 19)) if function == 'unique_day' else rng.choice(MONTHS)!r}, {dates})"


def repeats(rng: random.Random) -> str:
    return f"remove_extras({rng.choices(range(8), k=rng.randint(0, 9))})"


def ages(rng: random.Random) -> str:
    """No two are the same, since the task gives no order for a tie."""
    return f"sort_age({[(rng.choice('MF'), age) for age in rng.sample(range(1, 90), rng.randint(0, 7))]})"


def largest(rng: random.Random) -> str:
    numbers = rng.choices(range(30), k=rng.randint(1, 10))
    return f"top_k({numbers}, {rng.randint(0, len(numbers))})"


VALID_CALLS: Mapping[int, Callable[[random.Random], str]] = {1: searches, 2: birthdays, 3: repeats, 4: ages, 5: largest}


class Question:
    def __init__(self, data: Path, number: int) -> None:
        self.number, self.folder = number, data / f"question_{number}"
        self.given = "".join(map(read, self.folder.glob("code/global.py")))
        self.reference = read(next(self.folder.glob("code/reference/*.py")))
        calls, results = (map(read, sorted(self.folder.glob(f"ans/{kind}_*"))) for kind in ("input", "output"))
        self.tests = [f"assert {call} == {result}" for call, result in zip(calls, results, strict=True)]

    def attempts(self, part: str, every: int, kind: str = "wrong") -> dict[str, str]:
        paths = sorted(self.folder.glob(f"code/{kind}/*.py"))
        paths = {"read": paths[: len(paths) // 3], "unread": paths[len(paths) // 3 :], "apart": paths}[part]
        return {path.stem: read(path) for path in paths[::every]}

    def unseen_test(self) -> str:
        names: dict[str, Any] = {}
        exec(f"{self.given}\n{self.reference}", names)
        rng = random.Random(self.number)
        calls = [VALID_CALLS[self.number](rng) for _ in range(UNSEEN_INPUTS)]
        return "\n".join(f"assert {call} == {ast.literal_eval(repr(eval(call, names)))!r}" for call in calls)

    def grade(self, answers: Mapping[str, str], tests: Sequence[str]) -> list[Result]:
        def book(answer: str) -> str:
            cells = [cell(test, f"test-{n}", points=1) for n, test in enumerate(tests)]
            own = cell("", "answer", solution=True) | {"source": answer}
            return notebook([cell(self.given or "pass", "given"), own, *cells])

        files = {f"submitted/{name}/hw/hw.ipynb": book(answer) for name, answer in answers.items()}
        files["source/hw/hw.ipynb"] = book(f"### BEGIN SOLUTION\n{self.reference}\n### END SOLUTION")
        with tempfile.TemporaryDirectory() as scratch:
            course = write(Path(scratch), files | {"nbgrader_config.py": "c.Execute.timeout = 1"})
            batch = grade_batch(Call(course / "submitted", course / "grades", course=course, jobs=1))
            return [*batch.results]


class Tally(NamedTuple):
    failing: int = 0
    fixed: int = 0  # wholly, in at most three lines
    fail_unseen: int = 0  # of those
    graded: int = 0
    seconds: float = 0

    def __str__(self) -> str:
        return (
            f"{self.fixed} of {self.failing} attempts ({self.fixed / max(self.failing, 1):.1%}) get a whole fix "
            f"of at most {MOST_LINES} lines; {self.fail_unseen} of those ({self.fail_unseen / max(self.fixed, 1):.1%}) "
            f"fail unseen inputs; {self.seconds / self.graded:.2f} s of CPU a student, grading included"
        )


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8").strip("\n")


def cpu_seconds() -> float:
    """Of this process, and of the children that have ended."""
    import resource

    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def lines_changed(fix: Fix) -> int:
    """A line that is replaced counts once."""
    signs = "".join(line[0] for line in fix.diff.split("\n")[2:] if line)
    return sum(max(run.count("-"), run.count("+")) for run in re.findall(r"[-+]+", signs))


def patched(text: str, diff: str) -> str:
    lines, shift = text.split("\n"), 0
    for start, hunk in re.findall(r"(?m)^@@ -(\d+).*\n((?:[-+ ].*\n)*)", diff):
        old, new = ([line[1:] for line in hunk.split("\n")[:-1] if line[0] != sign] for sign in "+-")
        at = int(start) - 1 + shift
        if lines[at : at + len(old)] != old:
            raise ValueError(f"the diff does not fit:\n{diff}")
        lines[at : at + len(old)], shift = new, shift + len(new) - len(old)
    return "\n".join(lines)


def small_fixes(results: Sequence[Result]) -> Iterator[tuple[str, Fix]]:
    for result in results:
        yield from ((result.student, fix) for fix in result.fixes if fix.whole and lines_changed(fix) <= MOST_LINES)


def failing_unseen(question: Question, answers: Mapping[str, str]) -> set[str]:
    results = question.grade(answers, [question.unseen_test()]) if answers else []
    return {result.student for result in results if result.total != result.max}


def measure(question: Question, attempts: Mapping[str, str], details: bool) -> Tally:
    started = cpu_seconds()
    results = question.grade(attempts, question.tests)
    seconds = cpu_seconds() - started
    fixes = dict(small_fixes(results))
    wrong = failing_unseen(question, {name: patched(attempts[name], fix.diff) for name, fix in fixes.items()})
    for name in fixes if details else ():
        print(name, "FAILS UNSEEN" if name in wrong else "", json.dumps(fixes[name].kinds), f"\n{fixes[name].diff}")
    return Tally(sum(each.total != each.max for each in results), len(fixes), len(wrong), len(results), seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=PARTS, action="append", help="by default, unread and apart")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth attempt")
    parser.add_argument("--details", action="store_true", help="show the fixes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.data
        if folder.is_file():
            zipfile.ZipFile(folder).extractall(folder := Path(scratch))
        if not (found := sorted(folder.glob("**/question_1/ans"))):
            parser.error(f"{options.data} holds no question_1/ans, so it is not the Refactory data")
        for part in options.part or ("unread", "apart"):
            tallies = []
            for question in (Question(found[0].parents[1], number) for number in PARTS[part]):
                tallies.append(measure(question, question.attempts(part, options.every), options.details))
                print(f"  question {question.number}: {tallies[-1]}", flush=True)
            print(f"{part}: {Tally(*map(sum, zip(*tallies, strict=True)))}", flush=True)


if __name__ == "__main__":
    main()
