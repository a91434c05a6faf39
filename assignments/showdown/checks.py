"""Puts the hidden duels to a program, and explains the simplest one that it gets wrong."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from autograder.helper import CheckFailed, attempt

from .cases import TOPICS
from .deals import CLASS_NAMES, Duel, Hand, judged, strength_of
from .duels import duels_of
from .highcard_showdown import (
    SIGN_HINT,
    Rules,
    answers_to,
    expect_small,
    fail_five,
    fail_result,
    fives_in,
    is_five_of,
    names,
    prepare,
    result_in,
)
from .traps import hint_for, is_fair

Wrong = list[tuple[Duel, Any]]  # each with the program's answer
NO_RANK = 13
CHANGED_RULES = "Use the rules of this call. With wild_card_allowed False, wild_card means nothing."
BEST_FIVE_HINT = "Keep the five cards that gave the greatest strength, kickers and all."


def _wrong(duels: Sequence[Duel], is_right: Callable[[Duel, Any], bool], rules: Rules | None = None) -> Wrong:
    answers = answers_to(rules or duels[0].first.rules, [duel.pair for duel in duels])
    return [(duel, answer) for duel, answer in zip(duels, answers, strict=True) if not is_right(duel, answer)]


def _has_result(duel: Duel, answer: Any) -> bool:
    return bool(result_in(answer) == duel.result)


def _is_best(five: Any, hand: Hand) -> bool:
    return is_five_of(five, hand.cards) and strength_of(list(five), hand.rules) == hand.strength


def _has_fives(duel: Duel, answer: Any) -> bool:
    return all(map(_is_best, fives_in(answer), duel))


def _wrong_at_home(duels: Sequence[Duel], is_right: Callable[[Duel, Any], bool]) -> Wrong:
    """A program that takes `wild_card` for wild when wilds are off has one test for that, so it gets another go."""
    wrong, (allowed, wild_card, straights) = _wrong(duels, is_right), duels[0].first.rules
    if wrong and not allowed and all(any(c % 13 == wild_card for h in duel for c in h.cards) for duel, _ in wrong):
        try:
            return wrong if _wrong(duels, is_right, (False, NO_RANK, straights)) else []
        except CheckFailed:
            return wrong
    return wrong


def _simplest(wrong: Wrong, is_right: Callable[[Duel, Any], bool]) -> tuple[Duel, Any]:
    """The failure with the fewest wild cards and the lowest hands, in rank order if it still fails so."""
    duel, answer = min(wrong, key=lambda each: [sum(h.wilds for h in each[0]), max(h.strength for h in each[0])])
    tidy = Duel(*(judged(sorted(hand.cards, key=lambda card: (card % 13, card)), hand.rules) for hand in duel))
    return (_wrong([tidy], is_right) or [(duel, answer)])[0]


def _shown(hand: Hand) -> str:
    return f"{names(sorted(hand.best, key=lambda card: -(card % 13)))} ({CLASS_NAMES[hand.kind]})"


def _explain_result(wrong: Wrong, hint: str) -> NoReturn:
    duel, answer = _simplest(wrong, _has_result)
    try:
        fail_result(duel.first.rules, duel.pair, answer, duel.result, hint)
    except CheckFailed as failure:
        failure.lines.insert(2, ("Best fives", f"{_shown(duel.first)}\n{_shown(duel.second)}"))
        raise


def _hint(wrong: Wrong, duels: Sequence[Duel], otherwise: str) -> str:
    if len(wrong) == sum(duel.result != 0 for duel in duels) and all(result_in(a) == -d.result for d, a in wrong):
        return SIGN_HINT
    return hint_for([duel for duel, _ in wrong], otherwise) if len(wrong) < len(duels) else otherwise


def check_results(topic: str) -> None:
    if wrong := _wrong_at_home(duels_of(topic), _has_result):
        _explain_result(wrong, _hint(wrong, duels_of(topic), TOPICS[topic].hint))


def check_ties() -> None:
    check_results("ties")
    # Calling everything a tie earns nothing, but a mistake in telling classes apart has been charged already.
    duels = duels_of("pairs")[:10]
    if len(wrong := _wrong(duels, lambda _, answer: result_in(answer) != 0)) == len(duels):
        _explain_result(wrong, "It is a tie only when the two best fives are equally strong.")


def check_modes(modes: Sequence[Rules], topic: str, *extras: str) -> None:
    """Some of each topic under each set of rules. An extra topic is let off if it has already failed its own test."""
    failures: dict[str, Wrong] = {}
    for rules in modes:
        if wrong := _wrong_at_home(duels_of(topic, rules), _has_result):
            _explain_result(wrong, f"{_mode_hint(rules)} {TOPICS[topic].hint}".strip())
        for extra in extras:
            failures[extra] = failures.get(extra) or _wrong_at_home(duels_of(extra, rules), _has_result)
    for extra, wrong in failures.items():
        if wrong and not _wrong_at_home(duels_of(extra), _has_result):
            _explain_result(wrong, hint_for([duel for duel, _ in wrong], TOPICS[extra].hint))


def _mode_hint(rules: Rules) -> str:
    return "The two is rank 0, and `if 0:` is false." if rules[0] and rules[1] == 0 else ""


def check_changing_rules(*modes: Rules) -> None:
    """The same hands under each set of rules in turn, which catches anything remembered from earlier ones."""
    first = duels_of("wilds and no straights")[::2]
    for rules in modes:
        prepare(rules, attempt)  # in the same copy of the program
        again = [Duel(*(judged(hand.cards, rules) for hand in duel)) for duel in first]
        if wrong := _wrong([duel for duel in again if duel.decider == 0 and is_fair(duel)], _has_result):
            _explain_result(wrong, f"{CHANGED_RULES} This test has called init with other rules before.")


def check_best_fives(rules: Rules, *topics: str) -> None:
    duels = [duel for topic in topics for duel in duels_of(topic, rules)]
    if not (wrong := _wrong_at_home(duels, _has_fives)):
        return
    misjudged = [[h for five, h in zip(fives_in(a), duel, strict=True) if not _is_best(five, h)] for duel, a in wrong]
    duel, answer = _simplest(wrong, _has_fives)
    side = int(_is_best(fives_in(answer)[0], duel.first))
    hint = hint_for(misjudged, BEST_FIVE_HINT)
    fail_five(rules, duel.pair, answer, side, f"{_shown(duel[side])}, or five as strong", hint)


def check_memory(rules: Rules, *topics: str) -> None:
    """A few calls of each kind: enough to fill a table that is built late, and too few to swell a small cache."""
    expect_small(rules, *(duels_of(topic, rules)[0].pair for topic in topics))
