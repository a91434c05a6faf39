"""Times this checkout beside an earlier commit, through the commands that a user runs. It needs Linux and git.

The eight main rows run unless you name some, and take about 20 minutes on two cores.
"""

import argparse
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import authoring, browser, grading, kernel, large_class, peer, term
from benchmarks.speed.race import Race
from benchmarks.speed.versions import checkout, from_git

LAST_RELEASE = "df536ce"


class Row(NamedTuple):
    title: str
    run: Callable[[Race], None]


MAIN_ROWS = {
    "class": Row("A mixed poker class, searches included", grading.poker_class),
    "cold": Row("One submission, from a cold start", grading.cold),
    "loops": Row("An endless loop in every item of poker", grading.loops),
    "term": Row("One change to a graded term", term.small_changes),
    "no-fork": Row("Poker without fork, as on Windows", grading.without_fork),
    "kernel": Row("A student's tests, in a kernel", kernel.visible_tests),
    "release": Row("highcard release", authoring.release),
    "browser": Row("From opening a notebook in the browser to its first passing test", browser.first_test),
}
ROWS = MAIN_ROWS | {
    "games": Row("Blackjack, Connect 4 and showdown classes", grading.other_classes),
    "slow": Row("Slow but legal work", grading.slow_work),
    "export": Row("highcard export", term.export),
    "mark": Row("highcard mark", term.mark),
    "verify": Row("highcard verify", authoring.verify),
    "handbook": Row("highcard handbook", authoring.handbook),
    "nbgrader": Row("Beside nbgrader, core for core, on poker or on each --course", peer.beside_nbgrader),
    "large": Row("A poker class of 3,000", large_class.here),
    "dask": Row("A poker class of 3,000, on a Dask cluster on this machine", large_class.on_dask),
}


def parse() -> argparse.Namespace:
    rows = "rows:\n" + "\n".join(f"  {name:10}{row.title}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed", None, __doc__, rows, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", default=[*MAIN_ROWS])
    parser.add_argument("--against", metavar="COMMIT", default=LAST_RELEASE, help="default: %(default)s")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of each class")
    parser.add_argument("--runs", type=int, help="of each case; else 1 for a long case, and 3 or 5 for a short one")
    parser.add_argument("--course", type=Path, action="append", default=[], help="an nbgrader course's source/NAME")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(ROWS)}")
    if missing := [path for path in options.course if not path.exists()]:
        parser.error(f"there is no {missing[0]}")
    if options.scale <= 0 or (options.runs is not None and options.runs < 1):
        parser.error("--scale and --runs must be above 0")
    return options


def main() -> None:
    options, failed = parse(), []
    with tempfile.TemporaryDirectory() as scratch:
        versions = from_git(options.against, Path(scratch)), checkout(Path(scratch))
        race = Race(*versions, options.scale, options.runs, [path.resolve() for path in options.course])
        for name in options.rows:
            print(f"{name}: {ROWS[name].title} (load average {os.getloadavg()[0]:.1f})", flush=True)
            started = time.perf_counter()
            try:
                ROWS[name].run(race)
            except Exception:  # the other rows are still worth their time
                traceback.print_exc()
                failed.append(name)
            print(f"  The row took {time.perf_counter() - started:.0f} s.\n", flush=True)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
