"""What `[rules]` in rubric.toml may hold. Its properties are the words and example hands that follow from them."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, Strict

VALUES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King", "Ace"]
PLURALS = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"
JACK, ACE = 11, 14


def plural(score: int) -> str:
    return PLURALS.split()[score - 2]


def pair(score: int, *others: str) -> str:
    """A hand with a pair of this score, and three other cards that make it nothing better."""
    face = str(score) if score <= 10 else VALUES[score - 2][0]
    return " ".join([f"{face}C", *[code.format(face) for code in others if code[:-1] != face][:4]])


def score_of(value: object) -> int:
    """From a card's value, such as "Jack", "jacks" or "J", or from its score."""
    for score, name in enumerate(VALUES, 2):
        if str(value).lower() in (str(score), name.lower(), plural(score), name[0].lower() if score > 10 else name):
            return score
    raise ValueError('must be a card: 2 to 10, "Jack", "Queen", "King" or "Ace"')


def whole_table(pays: tuple[int, ...]) -> tuple[int, ...]:
    if len(pays) != 11:
        raise ValueError(f"must have 11 numbers, for the ranks 0 to 10, and it has {len(pays)}")
    if pays[0] != 0 or 0 in pays[1:]:
        raise ValueError("must start with 0, for a losing hand, and every other hand must pay 1 or more")
    if len(set(pays[1:])) == 1:
        raise ValueError("some winning hand must pay more than another")
    return pays


Multiplier = Annotated[int, Strict(), Field(ge=0, le=99_999)]


@dataclass(frozen=True)
class Rules:
    # With less, the robot could not place its bets, or tell the cash from the other numbers on the screen.
    cash: Annotated[int, Strict(), Field(ge=50, le=1_000_000)] = 100
    pays: Annotated[tuple[Multiplier, ...], AfterValidator(whole_table)] = (0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35)
    lowest_pair: Annotated[int, BeforeValidator(score_of)] = JACK
    ace_low: Annotated[bool, Strict()] = False

    @property
    def lowest_name(self) -> str:
        return plural(self.lowest_pair)

    @property
    def pairs_that_win(self) -> str:
        return "aces" if self.lowest_pair == ACE else f"{self.lowest_name} or higher"

    @property
    def pairs_with_score(self) -> str:
        return self.pairs_that_win.replace(self.lowest_name, f"{self.lowest_name} (score {self.lowest_pair})")

    @property
    def pairs_in_capitals(self) -> str:
        return self.pairs_that_win.title().replace(" Or ", " or ")

    @property
    def pairs_listed(self) -> str:
        if not JACK <= self.lowest_pair < ACE:
            return self.pairs_that_win
        return f"{', '.join(map(plural, range(self.lowest_pair, ACE)))} or aces"

    @property
    def every_pair_wins(self) -> bool:
        return self.lowest_pair == 2

    @property
    def lowest_hand(self) -> str:
        """The lowest pair that wins."""
        return pair(self.lowest_pair, "{}H", "2C", "4D", "8S", "KD")

    @property
    def paid_hand(self) -> str:
        """A winning pair for the game's tests."""
        return pair(max(self.lowest_pair, JACK), "4D", "{}H", "8S", "2C")

    @property
    def losing_name(self) -> str:
        return "" if self.every_pair_wins else plural(self.lowest_pair - 1)

    @property
    def losing_hand(self) -> str:
        """The highest pair that loses, if any does."""
        return "10C 8D 2H 5S KC" if self.every_pair_wins else pair(self.lowest_pair - 1, "{}D", "2H", "5S", "KC", "9H")

    @property
    def pair_result(self) -> str:
        return "only gives the bet back" if self.pays[1] == 1 else f"pays {self.pays[1]} times the bet"
