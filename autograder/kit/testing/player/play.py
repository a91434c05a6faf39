"""A game that has been played, and where it left the test's steps."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from autograder.kit.records.messages import Problem
from autograder.kit.testing.explanations import Diagnosis
from autograder.kit.testing.player.declarations import Ask, Step
from autograder.kit.testing.player.dialogue import Dialogue
from autograder.kit.testing.player.turns import wrongly_named
from autograder.kit.testing.runs import CheckFailed, FeedbackRow, Run, Unreached
from autograder.kit.testing.script import BadAnswer

ENDS_TOO_SOON = Diagnosis(
    "the game ends too soon", "Is the next step of the game written yet? If it is, see why the game never gets there."
)


class Departure(NamedTuple):
    """Where a program left the test's steps."""

    kind: str  # extra, repeated, refused, accepted, moved or missing
    question: str
    turn: int  # how many answers came before it


class Play(Run):
    """A game that has been played. Its screens are found by question, wherever the program asked it."""

    def __init__(self, steps: Sequence[Step], asks: Mapping[str, Ask], known: Dialogue) -> None:
        super().__init__("")
        self.steps = steps
        self.known = Dialogue() | known  # a copy, to which the player adds its guesses
        self.turns: dict[int, int] = {}  # for each step that was typed, how many answers there were then
        self.departures: list[Departure] = []
        self.guesses: dict[str, int] = {}  # each site that was new, and its turn
        self.dealt: dict[int, list[int]] = {}  # by round: the length of each list stacked, or a 1 for each card fed
        self.pending = [n for n, step in enumerate(steps) if step.question not in known.missing]
        self.optional = last.name if (last := [*asks.values()][-1]).varies else ""  # the game may end without it
        self.good_steps: dict[str, list[int]] = {name: [] for name in asks}
        for index, step in enumerate(steps):
            if not isinstance(step.answer, BadAnswer):
                self.good_steps[step.question].append(index)
        self.round = 0
        self.lost = False  # the player could not follow this program through its samples either
        self.blind = False  # nor did it see any of their facts, so it may have given no answer in the right place
        self.blocker: Problem | None = None  # a crash that no game gets past
        self.always_stops_short = False  # in every sample too
        self.unstacked: Sequence[FeedbackRow] = ()  # the evidence, if the program does not play with the test's cards

    @property
    def transcript(self) -> Hashable:
        """Equal for two games in which the player saw and typed the same."""
        dealt = [(number, *sizes) for number, sizes in self.dealt.items()]
        return (*self.screens,), (*self.sites,), (*self.answers,), (*dealt,), (*self.print_errors,), self.problem

    @property
    def finished(self) -> bool:
        """Did it take every answer that the rules call for?"""
        return all(self.steps[n].question == self.optional for n in self.pending)

    @property
    def ended(self) -> bool:
        """Did it take them, and then stop by itself?"""
        return self.finished and not self.problem

    @property
    def crashed(self) -> bool:
        """Did it stop with an error? A line that only holds the place for code is where an unfinished game ends."""
        return self.problem is not None and not self.waiting and "NotImplementedError" not in self.problem.errors

    @property
    def stops_short(self) -> bool:
        """Did it end by itself before the last question that the rules call for?"""
        asked_for = [index for index, step in enumerate(self.steps) if step.question != self.optional]
        return not self.problem and bool(asked_for) and asked_for[-1] not in self.turns

    @property
    def rounds_begun(self) -> int:
        return max((self.steps[n].round + 1 for n in self.turns), default=0)

    @property
    def other_deal(self) -> bool:
        return bool(self.known.deal)

    @property
    def aside_sites(self) -> set[str]:
        """Where it asked something that was no step of the test's."""
        return {self.sites[each.turn] for each in self.departures if each.kind in ("extra", "repeated")}

    @property
    def trouble(self) -> int | None:
        """The turn at which the game stopped following its steps, if it did."""
        turns = [each.turn for each in self.departures if each.kind in ("refused", "accepted")]
        crashed = self.problem and not self.waiting
        return min(turns, default=len(self.answers) if crashed or not self.finished else None)

    def refused(self, question: str) -> bool:
        """Was that question asked again straight after a good answer?"""
        return any(each[:2] == ("refused", question) for each in self.departures)

    def taken(self, question: str) -> int:
        """How many of the test's good answers to that question were typed."""
        return sum(n in self.turns for n in self.good_steps[question])

    def turn(self, question: str, number: int = -1) -> int:
        """How many answers had been typed with this one. If it was skipped, the answer before it stands in."""
        index = self.good_steps[question][number]
        if index not in self.turns and any(n <= index for n in self.pending):
            self.stop(("Expected", f"the game to go on, and to ask the {question} question"))
        return self.turns.get(index) or max((turn for n, turn in self.turns.items() if n < index), default=0)

    def after(self, question: str, number: int = -1) -> str:
        """What was shown from that answer until the next of the rules' questions."""
        return self._shown_from(self.turn(question, number))

    def before(self, question: str, number: int = -1) -> str:
        """What was shown on the way to that question, or where it was due."""
        index = self.good_steps[question][number]
        if index in self.turns:
            return self._shown_from(max((turn for turn in self.turns.values() if turn < self.turns[index]), default=0))
        if self.pending and self.pending[0] < index and self.problem:
            self.turn(question, number)
        return self._shown_from(max((turn for n, turn in self.turns.items() if n < index), default=0))

    def until(self, question: str, number: int = -1) -> str:
        """All that was shown before that answer."""
        turn = self.turns.get(self.good_steps[question][number])
        return "\n".join(self.screens[:turn]) if turn else self.before(question, number)

    def since(self, question: str, number: int = -1) -> str:
        """All that was shown after that answer."""
        return "\n".join(self.screens[self.turn(question, number) :])

    def fail(self, *lines: FeedbackRow, hint: str = "", upto: int | None = None, right: Any = None) -> NoReturn:
        if self.unstacked and (self.waiting or not self.problem):
            raise Unreached([*self.unstacked])
        symptom = ""
        if self.stops_short and (upto is None or upto >= len(self.answers)):
            lines = (("Problem", "Your program ended here."), *lines)
            symptom, hint = ENDS_TOO_SOON if self.always_stops_short else ("", hint)
        try:
            super().fail(*lines, hint=hint, upto=upto, right=right)
        except CheckFailed as failure:
            failure.symptom = failure.symptom or symptom
            if (self.blind and self.waiting) or (self.blocker and failure.place == self.blocker.place):
                raise Unreached(failure.lines, failure.place, failure.symptom) from None
            raise

    def stop(self, *lines: FeedbackRow, hint: str = "") -> NoReturn:
        """As `fail`, but if the player is stuck at a question that it never learnt, a person decides."""
        (self.leave_open if self.lost and self.waiting else self.fail)(*lines, hint=hint)

    def leave_open(self, *lines: FeedbackRow, hint: str = "") -> NoReturn:
        """Ends the check with no verdict, as the game runs but does not show what the test is about."""
        self.must_not_crash()
        raise Unreached([*self.setting, ("Dialogue", self.dialogue()), *lines, ("Hint", hint)])

    def expect_players_named(self, question: str, players: Sequence[int], hint: str = "") -> None:
        """If the program says whose turn it is before each answer to that question, it names these players."""
        screens = [self.before(question, number) for number in range(min(self.taken(question), len(players)))]
        if (number := wrongly_named(screens, players)) is not None:
            wanted = f"this question to be put to Player {players[number]}"
            self.fail(("Expected", wanted), hint=hint, upto=self.turn(question, number) - 1)

    def _shown_from(self, turn: int) -> str:
        end = min((later for later in self.turns.values() if later > turn), default=None)
        return "\n".join(self.screens[turn:end])
