"""How well copies are told from independent work, and how long the search takes in a large class.

python -m benchmarks.similarity [--students 3000]
"""

import argparse
import itertools
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from autograder.batch.cache import Cache
from autograder.batch.copies import Copies
from autograder.course.load import BUILT_IN, load_assignment
from autograder.gradebook.folder import CACHE
from autograder.kit.records.source import Cell, SourceFile
from autograder.model import Assignment, Submission
from autograder.reports.similar import ListedPair, write_similar
from autograder.similarity.independent import Scores
from autograder.similarity.index import ClassIndex
from autograder.similarity.pairs import Pair, pairs_in, profile_of
from autograder.similarity.programs import Program, program_of
from autograder.similarity.reference import solutions_of
from autograder.similarity.runs import given_runs, runs_in
from benchmarks.copies import Files, disguised, independent_programs, invented_programs

GAMES = ("poker", "blackjack", "connect4")


def programs_of(assignment: Assignment, students: Mapping[str, Files]) -> list[Program]:
    def source(name: str, cells: list[str]) -> SourceFile:
        return SourceFile(name, name, tuple(Cell("code", text) for text in cells))

    work = (
        Submission(key, assignment.name, (*itertools.starmap(source, own.items()),)) for key, own in students.items()
    )
    return [program_of(assignment, each) for each in work]


def is_planted(first: str, second: str) -> bool:
    return second == f"{first}-copy"


def search(students: dict[str, Files], assignment: Assignment, out: Path) -> list[ListedPair]:
    """As a run does it, with the table and the pages."""
    copies = Copies(out, Cache(out / CACHE, "", [assignment]))
    for program in programs_of(assignment, students):
        copies.enter_new(program, assignment)
    pairs = copies.search({assignment.name: assignment}, ())
    write_similar(out, pairs)
    return pairs


def own_runs(game: str) -> list[set[int]]:
    """Of each independent program."""
    assignment = load_assignment(BUILT_IN, game)
    programs = programs_of(assignment, independent_programs(game))
    return [runs_in([code.text for code in each.code]) - given_runs(assignment) for each in programs]


def scores_between_authors(game: str) -> list[float]:
    """Of every pair in a class of them all, however little it shares."""
    programs = own_runs(game)
    index = ClassIndex([list(runs) for runs in programs])
    pairs = itertools.combinations(range(len(programs)), 2)
    return [index.score(first, second, index.shared_weights(first, [second])[0]) for first, second in pairs]


def scores_with_reference(game: str) -> list[float]:
    telling = [answer for solution in solutions_of(load_assignment(BUILT_IN, game)) for answer in solution.telling]
    return [max(answer.share_in(runs) for answer in telling) for runs in own_runs(game)]


def independent_scores(measure: Callable[[str], list[float]]) -> Scores:
    scores = [score for game in GAMES for score in measure(game)]
    return Scores(sum(len(independent_programs(game)) for game in GAMES), statistics.median_high(scores), max(scores))


def similar_pairs(programs: Iterable[Program], assignment: Assignment) -> list[Pair]:
    return pairs_in([profile_of(program, assignment) for program in programs], assignment)


def tell_apart(game: str) -> None:
    """Each author in turn is copied, in a class of all of them."""
    assignment, authors = load_assignment(BUILT_IN, game), independent_programs(game)
    copies = []
    for author, files in authors.items():
        students = authors | {f"{author}-copy": disguised(files, random.Random(author))}
        pairs = similar_pairs(programs_of(assignment, students), assignment)
        planted = [pair.score for pair in pairs if is_planted(pair.first.student, pair.second.student)]
        copies.append(max(planted, default=0))
    print(f"{game}: {len(authors)} authors, whose copies score {min(copies):.2f} or more")
    print(f"  at most {max(scores_between_authors(game)):.2f} with each other")
    print(f"  at most {max(scores_with_reference(game)):.2f} with the reference solution")


def time_class(size: int, root: Path) -> None:
    poker, rng = load_assignment(BUILT_IN, "poker"), random.Random(0)
    invented = itertools.islice(invented_programs("poker", rng), size - size // 50)
    students = {f"student{number:04}": files for number, files in enumerate(invented)}
    students |= {f"{key}-copy": disguised(students[key], rng) for key in rng.sample(list(students), size // 50)}

    started = time.process_time()
    pairs = search(students, poker, root)
    cpu, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    found = sum(is_planted(*pair.students) for pair in pairs)
    print(f"{size} invented programs: {found} of {size // 50} copies listed, and {len(pairs) - found} other pairs")
    print(f"  the search and its pages: {cpu:.1f} s of CPU, {1000 * cpu / size:.1f} ms a student; {peak:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=3000)
    options = parser.parse_args()
    for game in GAMES:
        tell_apart(game)
    print("Independent work, between students:", independent_scores(scores_between_authors))
    print("Independent work, with the reference solution:", independent_scores(scores_with_reference))
    with tempfile.TemporaryDirectory() as scratch:
        time_class(options.students, Path(scratch))


if __name__ == "__main__":
    main()
