"""What slow but legal work costs to grade, in CPU.

python -m benchmarks.slow_work [--init-seconds 29]
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from autograder.course.load import BUILT_IN
from benchmarks.grading import autograde, write_zips
from benchmarks.made_up_class import submission

WAIT = "    import time\n    end = time.time() + 1\n    while time.time() < end:\n        pass\n"
RECURSION = "    import sys\n    sys.setrecursionlimit(10**7)\n    calchand(hand)\n"
HEADER = "# Name: Ada\n# Course: CS 1\n# Assignment: showdown\n# Email: ada@example.org\n"


def work(seconds: float) -> str:
    """An expression that takes about that long on this machine."""
    started = time.process_time()
    sum(n * n for n in range(2_000_000))
    return f"sum(n * n for n in range({round(2_000_000 * seconds / (time.process_time() - started))}))"


def poker(notebook: str, old: str, new: str) -> dict[str, str]:
    files = submission("ada")
    old, new = json.dumps(old)[1:-1], json.dumps(new)[1:-1]
    assert old in files[notebook], old
    return files | {notebook: files[notebook].replace(old, new, 1)}


def showdown(seconds: float) -> dict[str, str]:
    """The reference, with an init that works for that long."""
    text = (BUILT_IN / "solutions/showdown/showdown.py").read_text(encoding="utf-8")
    old = "    wild = wild_card if wild_card_allowed else None\n"
    slow = f"    end = time.process_time() + {seconds}\n    while time.process_time() < end:\n        sum(range(999))\n"
    return {"showdown.py": f"{HEADER}{text.replace(old, slow + old)}\nimport time\n"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--init-seconds", type=float, default=29, help="on top of the reference's own init")
    seconds, slow = parser.parse_args().init_seconds, f"TOTAL = {work(0.75)}\nAUTHOR ="
    dealt, ranks = "    rank = calchand(hand)", "    if not isinstance(hand, list)"
    cases = {
        "a right submission": submission("ada"),
        "0.75 s of top-level work in calchand": poker("calchand.ipynb", "AUTHOR =", slow),
        "0.75 s of top-level work in the game": poker("poker.ipynb", "AUTHOR =", slow),
        "a one-second wait that polls the clock": poker("poker.ipynb", dealt, WAIT + dealt),
        "endless recursion under a raised limit": poker("calchand.ipynb", ranks, RECURSION + ranks),
        f"a showdown init of {seconds:g} s": showdown(seconds),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for number, (case, files) in enumerate(cases.items()):
            cost = autograde(folder := write_zips(Path(scratch, str(number)), [("ada", files)]))
            (result,) = json.loads(Path(f"{folder}-grades/results.json").read_bytes())["results"]
            print(f"{case}: {cost.cpu:.1f} s of CPU, and {result['total']} points", flush=True)


if __name__ == "__main__":
    main()
