"""Grades sets of beginners' programs, and compares each loss with the range that a teaching assistant would give.

python -m benchmarks.fair_marks [SET ...] [--game poker] [--case NAME] [--details]
"""

import argparse
import tempfile
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from autograder.batch.workers import WorkerState, grade
from autograder.course.load import BUILT_IN, load_assignment
from autograder.gradebook.settle import settle
from autograder.intake import find_hand_ins, read_hand_in
from autograder.model import Assignment, CheckResult
from autograder.reports.feedback import check_text

SETS = Path(__file__).with_name("fair_marks_sets")
GAMES = ("poker", "blackjack", "connect4")


class Case(NamedTuple):
    name: str
    slip: str
    least: Decimal
    most: Decimal
    files: dict[str, str]


class Outcome(NamedTuple):
    case: Case
    loss: Decimal  # the code's points that were not earned, open ones too, and the deductions
    lost: list[CheckResult]

    @property
    def is_open(self) -> bool:
        return any(check.state in ("open", "error") for check in self.lost)

    @property
    def off(self) -> Decimal:
        """How far the loss is from the range. A person may give all of the open points, or none."""
        open_points = sum(check.max for check in self.lost if check.state in ("open", "error"))
        return max(self.case.least - self.loss, self.loss - open_points - self.case.most, Decimal(0))


def cases_in(folder: Path) -> Iterator[Case]:
    for case in tomllib.loads((folder / "cases.toml").read_text(encoding="utf-8"), parse_float=Decimal)["case"]:
        files = {path.name: path.read_text(encoding="utf-8") for path in (folder / case["base"]).glob("*.py")}
        for name, old, new in case["edits"]:
            if files[name].count(old) != 1:
                raise ValueError(f"{folder}: {case['name']}: {old!r} is not in {name} exactly once")
            files[name] = files[name].replace(old, new)
        yield Case(case["name"], case["slip"], Decimal(case["loss"][0]), Decimal(case["loss"][1]), files)


def mark(worker: WorkerState, assignment: Assignment, case: Case) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "student")).mkdir()
        for name, text in case.files.items():
            (folder / name).write_text(text, encoding="utf-8")
        with find_hand_ins(folder, [assignment]) as (hand_in,):
            (submission,) = read_hand_in(hand_in, [assignment])
    result = settle(assignment, submission, grade(worker, submission), {}, [])
    code = {item.name: item.points for item in assignment.items if item.kind != "text"}
    checks = [check for check in result.checks if check.item in code]
    loss = sum(code.values(), Decimal(0)) - sum(check.earned for check in checks)
    loss += sum(deduction.points for deduction in result.deductions)
    return Outcome(case, loss, [check for check in checks if check.state != "passed"])


def summary(outcomes: list[Outcome]) -> str:
    """A program that is left open has no mark yet, so it is counted apart, and as a miss only if it must be one."""
    near, left_open = sum(each.off <= 3 for each in outcomes), sum(each.is_open for each in outcomes)
    far = sum(each.off > 10 for each in outcomes)
    charged = sum(each.loss > 0 for each in outcomes if each.case.most == 0)
    count = len(outcomes)
    passed = near >= 0.9 * count and not far and left_open <= 0.15 * count and not charged
    return (
        f"{near} of {count} within 3 points ({near / count:.0%}), {far} more than 10 off, "
        f"{left_open} left open ({left_open / count:.0%}), {charged} right but charged: {'pass' if passed else 'FAIL'}"
    )


def describe(outcome: Outcome, details: bool) -> str:
    case, state = outcome.case, "  OPEN" if outcome.is_open else ""
    if outcome.off > 3:
        state += f"  OFF by {outcome.off}"
    lines = [f"  {case.name}: lost {outcome.loss:.2f}, fair is {case.least} to {case.most}{state}"]
    if details or state or (outcome.loss and not case.most):
        lines += [f"    {case.slip}", f"    {' '.join(check.id for check in outcome.lost)}"]
    if details:
        lines += [f"{check.id}\n{check_text(check)}" for check in outcome.lost]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, default=sorted(SETS.glob("*/")))
    parser.add_argument("--game", choices=GAMES, action="append")
    parser.add_argument("--case", action="append", help="grade only the cases of this name")
    parser.add_argument("--details", action="store_true", help="show the feedback")
    options = parser.parse_args()
    by_set: dict[Path, list[Outcome]] = {folder: [] for folder in options.sets}
    for game in options.game or GAMES:
        worker = WorkerState([assignment := load_assignment(BUILT_IN, game)], [])
        try:
            for folder in options.sets:
                outcomes = []
                for case in cases_in(folder / game):
                    if not options.case or case.name in options.case:
                        outcomes.append(mark(worker, assignment, case))
                        print(describe(outcomes[-1], options.details), flush=True)
                if outcomes:
                    print(f"set {folder.name}, {game}: {summary(outcomes)}", flush=True)
                by_set[folder] += outcomes
        finally:
            worker.sandbox.close()
    for folder, outcomes in by_set.items():
        if outcomes:
            print(f"set {folder.name}: {summary(outcomes)}")


if __name__ == "__main__":
    main()
