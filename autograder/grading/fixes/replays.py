"""Screens edits in batches, on the calls that a failing check made. The sandbox is told no expected result."""

from collections.abc import Sequence

from autograder.grading.fixes.trials import Trial, Trials
from autograder.sandbox.edits.candidates import Candidate

BATCH = 20


class Replays:
    """Most edits leave the replies as they were, or spoil them as another edit has. The check need not see those."""

    def __init__(self, trials: Trials, failed: Trial, edits: Sequence[Candidate]) -> None:
        """`edits` are in the order in which they will be asked about."""
        self.trials, self.failed, self.edits = trials, failed, edits
        self.digests: dict[Candidate | None, str] = {}
        self.failing: set[str] = set()

    def may_help(self, edit: Candidate) -> bool:
        if not self.digests:
            self._replay([None])
            self.failing.add(self.digests[None])
        if edit not in self.digests:
            waiting = [other for other in self.edits if other not in self.digests and other != edit]
            self._replay([edit, *waiting[: min(len(self.digests), BATCH)]])  # the first few are often enough
        return self.digests[edit] not in self.failing

    def note(self, edit: Candidate, trial: Trial) -> None:
        """If the check failed on those same calls, it would on any edit with the same replies."""
        if not trial.passed and len(trial.requests) <= len(self.failed.requests):
            self.failing.add(self.digests[edit])

    def _replay(self, edits: Sequence[Candidate | None]) -> None:
        self.digests.update(zip(edits, self.trials.replay(edits, self.failed), strict=False))
