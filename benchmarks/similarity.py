"""How well copies are told from independent work, and what the search adds to the time of a large class.

python -m benchmarks.similarity [--students 3000] [--sample 20]
"""

import argparse
import itertools
import random
import resource
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from autograder.course.load import BUILT_IN, load_assignment
from autograder.kit.records.source import Cell, SourceFile
from autograder.model import Assignment, Submission
from autograder.reports.similar import write_similar
from autograder.similarity.pairs import Pair, similar_pairs
from autograder.similarity.programs import Program, program_of
from benchmarks.copies import Files, disguised, independent_programs, invented_programs
from benchmarks.grading import autograde, write_zips
from benchmarks.made_up_class import whole_class


def programs_of(assignment: Assignment, students: Mapping[str, Files]) -> list[Program]:
    def source(name: str, cells: list[str]) -> SourceFile:
        return SourceFile(name, name, tuple(Cell("code", text) for text in cells))

    work = (
        Submission(key, assignment.name, (*itertools.starmap(source, own.items()),)) for key, own in students.items()
    )
    return [program_of(assignment, each) for each in work]


def is_planted(pair: Pair) -> bool:
    return pair.second.student == f"{pair.first.student}-copy"


def tell_apart(game: str) -> None:
    """Each author in turn is copied, in a class of all of them."""
    assignment, authors = load_assignment(BUILT_IN, game), independent_programs(game)
    copies, honest = [], [0.0]
    for author, files in authors.items():
        students = authors | {f"{author}-copy": disguised(files, random.Random(author))}
        pairs = similar_pairs(programs_of(assignment, students), {game: assignment}, lowest=0)
        copies.append(max((pair.score for pair in pairs if is_planted(pair)), default=0))
        honest += [pair.score for pair in pairs if not is_planted(pair)]
    print(f"{game}: {len(authors)} authors; copies score {min(copies):.2f} or more, others {max(honest):.2f} or less")


def time_class(size: int, sample: int, root: Path) -> None:
    poker, rng = load_assignment(BUILT_IN, "poker"), random.Random(0)
    invented = itertools.islice(invented_programs("poker", rng), size - size // 50)
    students = {f"student{number:04}": files for number, files in enumerate(invented)}
    students |= {f"{key}-copy": disguised(students[key], rng) for key in rng.sample(list(students), size // 50)}

    started = time.process_time()
    pairs = similar_pairs(programs_of(poker, students), {"poker": poker})
    write_similar(root, pairs, {"poker": poker})
    cpu, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    found = sum(map(is_planted, pairs))
    print(f"{size} invented programs: {found} of {size // 50} copies listed, and {len(pairs) - found} other pairs")
    print(f"  the search and its pages: {cpu:.1f} s of CPU, {1000 * cpu / size:.1f} ms a student; {peak:.0f} MB")

    one, many = (autograde(write_zips(root / f"class{n}", whole_class(n)), "--jobs", 1).cpu for n in (1, sample))
    each = (many - one) / (sample - 1)  # so that starting up is not counted
    print(f"  grading {sample}: {each:.3f} s of CPU a student, to which the search adds {cpu / size / each:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=3000)
    parser.add_argument("--sample", type=int, default=20, help="how many are graded; at least 2")
    options = parser.parse_args()
    for game in ("poker", "blackjack", "connect4"):
        tell_apart(game)
    with tempfile.TemporaryDirectory() as scratch:
        time_class(options.students, options.sample, Path(scratch))


if __name__ == "__main__":
    main()
