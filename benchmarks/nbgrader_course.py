"""Times `autograde` beside nbgrader on an ordinary nbgrader course, in one run. Both write feedback.

python -m benchmarks.nbgrader_course [--students 300] [--sample 10]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.grading import measure
from benchmarks.ordinary_course import NAME, whole_class, write, write_course


def with_class(course: Path, size: int) -> Path:
    measure("nbgrader", "generate_assignment", NAME, cwd=write_course(course))
    for student, files in whole_class(course / "release" / NAME, size):
        write(course / "submitted" / student / NAME, files)
    return course


def nbgrader(course: Path) -> float:
    return sum(measure("nbgrader", step, NAME, cwd=course).wall for step in ("autograde", "generate_feedback"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=10, help="how many of them nbgrader gets; at least 2")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        one, sample = (nbgrader(with_class(Path(scratch, f"theirs{n}"), n)) for n in (1, options.sample))
        their_each = (sample - one) / (options.sample - 1)  # so that its start-up is not held against it
        print(f"nbgrader: {their_each:.2f} s a student")
        course = with_class(Path(scratch, "ours"), options.students)
        wall = measure("autograde", "submitted", "--course", ".", "--require-sandbox", cwd=course).wall
        each = wall / options.students
        print(f"{options.students} students: {wall:.1f} s, {each:.3f} s each, {their_each / each:.0f}x nbgrader")


if __name__ == "__main__":
    main()
