"""What `[rules]` in rubric.toml may hold. Its properties are the words and numbers that follow from them."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import BeforeValidator, Field, Strict

NUMBERS = "two three four five six seven eight nine ten eleven twelve"


def gain_of(odds: object) -> Fraction:
    """In wagers, from "3 to 2", "3:2" or 1.5."""
    try:
        return Fraction(re.sub(r"\s*(to|:|/)\s*", "/", str(odds)))
    except (ValueError, ZeroDivisionError):
        raise ValueError('must be odds such as "3 to 2"') from None


def odds_in_words(odds: object) -> str:
    gain = gain_of(odds)
    if not 1 <= gain <= 3:
        raise ValueError('must be from "1 to 1" to "3 to 1"')
    if 100 % gain.denominator:
        raise ValueError("must pay whole cents on a wager of $1")
    return f"{gain.numerator} to {gain.denominator}"


@dataclass(frozen=True)
class Rules:
    # The tests' plain rounds need a dealer who draws on 14 and sticks on a hard 18.
    dealer_limit: Annotated[int, Strict(), Field(ge=15, le=18)] = 17
    hit_soft_17: Annotated[bool, Strict()] = False
    blackjack_pays: Annotated[str, BeforeValidator(odds_in_words)] = "3 to 2"
    max_players: Annotated[int, Strict(), Field(ge=2, le=12)] = 7

    @property
    def blackjack_gain(self) -> float:
        return float(gain_of(self.blackjack_pays))

    @property
    def players_in_words(self) -> str:
        return NUMBERS.split()[self.max_players - 2]

    @property
    def dealer_rule(self) -> str:
        limit = self.dealer_limit
        return f"sticks on a hard {limit}, and draws on a soft one" if self.hit_soft_17 else f"sticks on every {limit}"

    @property
    def soft_rule(self) -> str:
        """A sentence to add to the dealer's rule, or nothing."""
        limit = self.dealer_limit
        meaning = f"that is {limit} with an ace as 11, such as an ace and a {limit - 11}"
        return f" The dealer also draws on a soft {limit}: {meaning}." if self.hit_soft_17 else ""
