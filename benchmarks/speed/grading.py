"""Times `autograde` on work for the built-in games, each time into a new output folder."""

import json
import shutil
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.speed.race import Race
from benchmarks.speed.versions import CHECKOUT, CommandFailed, Cost, Version
from benchmarks.speed.work import (
    SPINS,
    Class,
    mixed_class,
    right_programs,
    starting_with,
    stuck_everywhere,
    write_zips,
    wrong_programs,
)

WAIT = "import time\nend = time.time() + 1\nwhile time.time() < end:\n    pass"
RECURSION = "import sys\nsys.setrecursionlimit(10**7)\n(again := lambda: again())()"
SLOW_INIT = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end:\n    sum(range(999))"


def autograde(version: Version, work: Path, out: Path, *options: object, **settings: str) -> Cost:
    """The note lets a reader see that both versions did the same job."""
    confined = [] if "HIGHCARD_SANDBOX" in settings else ["--require-sandbox"]
    fault = ""
    try:
        cost = version.run("autograde", work, "--out", out, *confined, *options, cwd=None, **settings)
    except CommandFailed as failure:
        if not (out / "results.json").exists():
            raise
        cost, fault = failure.cost, ", but a test broke"  # as one of df536ce's does on a Connect 4 program
    totals = [result["total"] for result in json.loads((out / "results.json").read_bytes())["results"]]
    if len(totals) != len([*work.iterdir()]):
        raise RuntimeError(f"{version.name} gave {len(totals)} results for {work}")
    return cost._replace(note=f"mean mark {statistics.mean(totals):.1f}{fault}")


def grading(game: str, students: Class, **settings: str) -> Callable[[Version], Cost]:
    def timed(version: Version) -> Cost:
        folder = version.new_folder()
        work = write_zips(folder / "work", version.released(game), students)
        cost = autograde(version, work, folder / "grades", **settings)
        shutil.rmtree(folder)
        return cost

    return timed


def poker_class(race: Race) -> None:
    for size, runs in ((race.size(12), 3), (race.size(300), 1)):
        race.compare(f"{size} students", grading("poker", mixed_class("poker", size)), runs)


def other_classes(race: Race) -> None:
    for game, size in (("blackjack", race.size(60)), ("connect4", race.size(60)), ("showdown", race.size(6))):
        race.compare(f"{game}, {size} students", grading(game, mixed_class(game, size)), 1)


def cold(race: Race) -> None:
    race.compare("right poker", grading("poker", [("ada", right_programs("poker")[-1])]), 5)
    race.compare("poker with a slip", grading("poker", [("ada", wrong_programs("poker")[0])]), 3)
    race.compare("right Connect 4", grading("connect4", [("ada", right_programs("connect4")[-1])]), 3)


def loops(race: Race) -> None:
    for kind, program in zip(SPINS, reversed(right_programs("poker")), strict=False):
        race.compare(kind, grading("poker", [("ada", stuck_everywhere(program, kind))]), 1)


def without_fork(race: Race) -> None:
    for title, students, runs in (
        ("one right student", [("ada", right_programs("poker")[-2])], 3),
        (f"{race.size(6)} students", mixed_class("poker", race.size(6)), 1),
    ):
        race.compare(title, grading("poker", students, HIGHCARD_SANDBOX="spawn"), runs)


def slow_work(race: Race) -> None:
    right, total = right_programs("poker")[0], f"TOTAL = {_computing_for(0.75)}\n"
    for title, program in {
        "0.75 s of top-level work in calchand": {**right, "calchand.py": right["calchand.py"] + total},
        "0.75 s of top-level work in the game": {**right, "poker.py": right["poker.py"] + total},
        "a one-second wait that polls the clock": starting_with(right, "poker.py", WAIT),
        "endless recursion under a raised limit": starting_with(right, "calchand.py", RECURSION),
    }.items():
        race.compare(title, grading("poker", [("ada", program)]), 1)
    seconds = min(29, race.size(29))
    reference = {"showdown.py": (CHECKOUT / "solutions/showdown/showdown.py").read_text(encoding="utf-8")}
    slow = starting_with(reference, "showdown.py", SLOW_INIT.format(seconds))
    race.compare(f"a showdown init of {seconds} s more than the reference's", grading("showdown", [("ada", slow)]), 1)


def _computing_for(seconds: float) -> str:
    """An expression that takes about that long on this machine."""
    started = time.process_time()
    sum(n * n for n in range(2_000_000))
    return f"sum(n * n for n in range({round(2_000_000 * seconds / (time.process_time() - started))}))"
