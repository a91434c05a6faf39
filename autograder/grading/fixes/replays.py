"""Screens edits by repeating a failing check's calls or its last game. The sandbox is told no expected result.

An edit's `promise` is 1 if the check should be run on it, 0 if that would be in vain, and else a reason to wait.
"""

from collections.abc import Sequence

from autograder.grading.fixes.trials import Exchange, Trial, Trials
from autograder.sandbox.edits.candidates import Candidate

BATCH = 20
OTHER_QUESTIONS = 0.1  # the promise of an edit that changes which questions a game asks, where those were right


class CallReplays:
    """Most edits leave the replies as they were, or spoil them as another edit has. The check need not see those."""

    def __init__(self, trials: Trials, failed: Trial, edits: Sequence[Candidate]) -> None:
        """`edits` are in the order in which they will be asked about."""
        self.trials, self.failed, self.edits = trials, failed, edits
        self.digests: dict[Candidate | None, str] = {}
        self.failing: set[str] = set()

    def promise(self, edit: Candidate) -> float:
        if not self.digests:
            self._replay([None])
            self.failing.add(self.digests[None])
        if edit not in self.digests:
            waiting = [other for other in self.edits if other not in self.digests and other != edit]
            self._replay([edit, *waiting[: min(len(self.digests), BATCH)]])  # the first few are often enough
        return 0 if self.digests[edit] in self.failing else 1

    def note(self, edit: Candidate, trial: Trial) -> None:
        """If the check failed on those same calls, it would on any edit with the same replies."""
        if edit in self.digests and not trial.passed and len(trial.requests) <= len(self.failed.requests):
            self.failing.add(self.digests[edit])

    def _replay(self, edits: Sequence[Candidate | None]) -> None:
        self.digests.update(zip(edits, self.trials.replay(edits, self.failed), strict=False))


class GameReplays:
    """A check plays many games to learn a changed program. This plays one or two."""

    def __init__(self, trials: Trials, failed: Trial, passed: Sequence[Trial]) -> None:
        self.trials, self.failed = trials, failed
        games = (exchange for trial in passed for exchange in trial.exchanges if exchange.is_play)
        self.right_game = max(games, key=lambda game: len(game.sites), default=None)

    def promise(self, edit: Candidate) -> float:
        old = self.failed.exchanges[-1]
        new = self.trials.play_again(edit, old)
        if new.exchanges in ([], [old]) or new.crashes_like(self.failed):
            return 0
        if self.failed.crash and _asks_the_same(new, old):
            return 1
        # A ValueError may only mean that the old answers no longer fit.
        if new.crash and new.crash.kind == "raised" and "ValueError" not in new.crash.errors:
            return 0
        if self.failed.crash:
            return OTHER_QUESTIONS
        if self.right_game and not _asks_the_same(self.trials.play_again(edit, self.right_game), self.right_game):
            return OTHER_QUESTIONS
        return 1


def _asks_the_same(new: Trial, old: Exchange) -> bool:
    """As far as the old game went."""
    return bool(new.exchanges) and new.exchanges[0].sites[: len(old.sites)] == old.sites
