"""Reads money off a screen."""

import functools
import re
from decimal import Decimal

MONEY = re.compile(r"(-?)\$ {0,20}([-+]?)(\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,30})(\.\d{1,20})?")


def amounts_on(screen: str, bare: bool = False) -> set[Decimal]:
    """Every `$` amount, to the cent: `$99`, `$99.0`, `$1,250`, `-$5` or `$-5`. With `bare`, the `$` may be left out."""
    return {*_amounts(screen, bare)}


@functools.lru_cache(256)  # tests compare one game with another, and most of their screens are alike
def _amounts(screen: str, bare: bool) -> set[Decimal]:
    if bare:
        screen = re.sub(r"(?<![\d.,$])(?<!\$[-+ ])(?=\d)", "$", screen)
    if ":-$" in screen:  # some write `:-` for a colon, so the dash may or may not be a sign
        screen += "\n" + screen.replace(":-$", ": $")
    return {
        round(Decimal(f"{'-' if '-' in before + after else ''}{whole[:20].replace(',', '')}{part}"), 2)
        for before, after, whole, part in MONEY.findall(re.sub(r"(?<=[\w-])-\$", " $", screen))
    }
