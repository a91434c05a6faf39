"""What independent work scores. `python -m benchmarks.similarity` measures these, and a test keeps them true."""

from typing import NamedTuple


class Scores(NamedTuple):
    programs: int
    median: float
    highest: float


BETWEEN_STUDENTS = Scores(programs=20, median=0.01, highest=0.3)
WITH_REFERENCE = Scores(programs=20, median=0.07, highest=0.24)
