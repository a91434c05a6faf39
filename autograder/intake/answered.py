"""Which assignment an upload answers. Students zip their whole course folder, so it may hold several."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from autograder.model import Assignment


@dataclass(frozen=True)
class Evidence:
    """What is known of one upload. Each field is a set of assignments' names."""

    found: frozenset[str]
    worked: frozenset[str]  # those that are not blank
    named: frozenset[str]  # by its files' names, or the LMS's title
    handed_in: frozenset[str]  # those that its author has a result for


class Guesser:
    def __init__(self, course: Mapping[str, Assignment], first_imports: Mapping[str, int]) -> None:
        self.course, self.first_imports = course, first_imports

    def of_upload(self, upload: Evidence) -> set[str]:
        """Several if nothing tells them apart."""
        return self._narrowed(upload.worked or upload.found, [upload])

    def of_download(self, uploads: Sequence[Evidence]) -> set[str]:
        """What most of its uploads answer. An upload that does not tell has no vote, unless most are like that."""
        guesses = [self.of_upload(upload) for upload in uploads]
        sure = Counter(name for guess in guesses if len(guess) == 1 for name in guess)
        unsure = [guess for guess in guesses if len(guess) > 1]
        if len(unsure) > sure.total():
            votes = Counter(name for guess in unsure for name in guess)
            return self.latest(name for name in votes if 2 * votes[name] > len(unsure)) or self.latest(votes)
        return self.latest(self._narrowed(_most(sure, sure.__getitem__), uploads))

    def latest(self, names: Iterable[str]) -> set[str]:
        """Old files ride along in later uploads far more often than a next assignment is begun early."""
        dues = {name: self.course[name].due for name in names}
        if all(dues.values()):
            return _most(dues, lambda name: due.timestamp() if (due := dues[name]) else 0)
        return _most(dues, lambda name: self.first_imports.get(name, math.inf))

    def _narrowed(self, names: Iterable[str], uploads: Sequence[Evidence]) -> set[str]:
        names = _most(names, lambda name: sum(name in upload.named for upload in uploads))
        names = _most(names, lambda name: sum(name not in upload.handed_in for upload in uploads))
        return self.latest(names) if names & self.first_imports.keys() else names


def _most(names: Iterable[str], score: Callable[[str], float]) -> set[str]:
    scores = {name: score(name) for name in names}
    return {name for name in scores if scores[name] == max(scores.values())}
