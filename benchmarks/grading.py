"""Times `autograde` beside stock nbgrader, on the same notebooks in one run.

python -m benchmarks.grading [--students 300] [--sample 5] [--large 3000]
"""

import argparse
import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import psutil

from autograder.course.load import BUILT_IN
from benchmarks.class_page import describe_page
from benchmarks.made_up_class import loopers, whole_class

Class = Iterable[tuple[str, dict[str, str]]]
SCRIPTS = Path(sys.executable).parent
ENVIRONMENT = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}  # nbgrader runs `alembic` by name


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the process and all that it waited for, which leaves out the sandboxes of a pool
    megabytes: float  # the most that the process itself held


def measure(program: str, *arguments: object, cwd: Path) -> Cost:
    command = [str(SCRIPTS / program), *map(str, arguments)]
    before, started, peak = os.times(), time.perf_counter(), 0
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, cwd=cwd, env=ENVIRONMENT, stdout=log, stderr=log) as process,
    ):
        while process.returncode is None:
            with contextlib.suppress(psutil.Error, subprocess.TimeoutExpired):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
                process.wait(0.05)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{program} failed:\n{log.read().decode()}")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(time.perf_counter() - started, cpu, peak / 2**20)


def write_zips(folder: Path, students: Class) -> Path:
    folder.mkdir()
    for student, files in students:
        with zipfile.ZipFile(folder / f"{student}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
    return folder


def autograde(folder: Path, *options: object) -> Cost:
    return measure("autograde", folder, "--out", f"{folder}-grades", "--require-sandbox", *options, cwd=folder.parent)


def median_run(folder: Path, students: Class, times: int) -> tuple[Cost, str]:
    """Of that many first runs, since a shared machine's speed drifts; and all their wall times."""
    write_zips(folder, students)
    costs = []
    for _ in range(times):
        shutil.rmtree(f"{folder}-grades", ignore_errors=True)
        costs.append(autograde(folder))
    return sorted(costs)[times // 2], ", ".join(f"{cost.wall:.1f}" for cost in costs)


def time_loops(root: Path) -> None:
    for kind, files in loopers().items():
        looper = ("loops", files)  # its name puts it first in a class
        print(f"a loop in every item ({kind}): {autograde(write_zips(root / kind, [looper])).cpu:.1f} s of CPU")
    folder, started = write_zips(root / "behind", [looper, *whole_class(12)]), time.time()
    autograde(folder)
    pages = {page.stem: page.stat().st_mtime - started for page in root.glob("behind-grades/feedback/*.html")}
    own = pages.pop("loops-poker")
    print(f"  the {len(pages)} behind it had their pages after {max(pages.values()):.1f} s, and it after {own:.1f} s")


def totals(folder: Path) -> Counter[bool]:
    results = json.loads(Path(f"{folder}-grades/results.json").read_bytes())["results"]
    return Counter(result["total"] == 100 for result in results)


def nbgrader(course: Path, students: Class) -> float:
    """Wall seconds to grade and write feedback. Making the release is not counted."""
    for folder in ("assignments/poker", "solutions/poker"):
        shutil.copytree(BUILT_IN / folder, course / folder)
    shutil.copy(BUILT_IN / "nbgrader_config.py", course)
    for student, files in students:
        (folder_of_work := course / "submitted" / student / "poker").mkdir(parents=True)
        for name, text in files.items():
            (folder_of_work / name).write_text(text, encoding="utf-8")
    measure("nbgrader", "generate_assignment", "poker", cwd=course)
    return sum(measure("nbgrader", step, "poker", cwd=course).wall for step in ("autograde", "generate_feedback"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=5, help="how many of them nbgrader gets; at least 2")
    parser.add_argument("--large", type=int, default=0, help="also grade a class of this size")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        their_one = nbgrader(root / "nbgrader-one", whole_class(1))
        their_sample = nbgrader(root / "nbgrader-sample", itertools.islice(whole_class(50), options.sample))
        their_each = (their_sample - their_one) / (options.sample - 1)  # so that its start-up is not held against it
        print(f"nbgrader: {their_each:.2f} s a student; {their_one:.2f} s for one from a cold start")

        cold = median_run(root / "one", whole_class(1), times=5)[0].wall
        print(f"one submission: {cold:.2f} s (median of 5), {cold / their_one:.1%} of nbgrader's time")

        first, walls = median_run(folder := root / "class", whole_class(options.students), times=3)
        each = first.wall / options.students
        print(f"{options.students} students: {first.wall:.1f} s, {each:.3f} s each, {their_each / each:.0f}x nbgrader")
        print(f"  median of {walls}; {totals(folder)[True]} score 100; main process {first.megabytes:.0f} MB")
        again = autograde(folder)
        print(f"rerun, nothing changed: {again.wall:.2f} s, {again.wall / first.wall:.1%} of the first run")

        time_loops(root)
        if options.large:
            large = autograde(write_zips(root / "large", whole_class(options.large)))
            pace = large.wall / options.large
            print(f"{options.large} students: {large.wall:.0f} s, {pace:.3f} s each, {pace / each - 1:+.0%} a student")
            print(f"  main process {large.megabytes:.0f} MB")
            print(f"  {describe_page(root / 'large-grades/index.html', f'student{options.large - 1:04}')}")


if __name__ == "__main__":
    main()
