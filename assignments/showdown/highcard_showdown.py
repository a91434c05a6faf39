"""Cards for trying things out, and the words that the showdown's tests are written in."""

import contextlib
import dis
import gc
import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

from autograder.helper import (
    CheckFailed,
    Picture,
    Run,
    attempt,
    call,
    call_many,
    fail,
    fail_call,
    filled,
    once_a_check,
    returned,
    row_of_tiles,
    set_up,
    start,
)
from autograder.helper import check as check
from autograder.helper import hand_in as hand_in

Rules = tuple[bool, int, bool]  # wild_card_allowed, wild_card, straights_and_flushes_valid
Pair = tuple[str, str]  # two hands, by the names of their cards
ORDINARY = (False, 0, True)
SEVENS = (True, 5, True)
FACES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
CARD_NAMES = [face + suit for suit in "CDHS" for face in FACES]
CARD_NUMBERS = {name: number for number, name in enumerate(CARD_NAMES)}
VERDICTS = {-1: "hand 1 is higher", 0: "a tie", 1: "hand 2 is higher"}
INIT_SECONDS = 30
MOST_BYTES = 2**20
NOT_TABLES = ("numba", "llvmlite", "autograder", "_highcard_showdown", "IPython", "ipykernel", "pyodide_kernel")
SIGN_HINT = "The result is -1 when hand 1 is higher, and 1 when hand 2 is."
OWN_CARDS_HINT = "Return five of the hand's own cards, as numbers from 0 to 51. A wild card is returned as itself."


def hand(text: str) -> bytes:
    """hand("2C 10D AS") is those three cards."""
    return bytes([CARD_NUMBERS[name] for name in text.split()])


def names(cards: Iterable[int]) -> str:
    """The other way round: names([0, 21, 51]) is "2C 10D AS"."""
    return " ".join([CARD_NAMES[card] for card in cards])


def draw(cards: Sequence[int], wild_card: int | None = None) -> Picture:
    """A picture of the cards, with a star on each of the wild rank. Put it on a cell's last line."""
    colours = ["#222", "#c62828", "#c62828", "#222"]
    tiles = []
    for card in cards:
        suit, rank = divmod(card, 13)
        star = "★" if rank == wild_card else ""
        tiles.append((FACES[rank], "♣♦♥♠"[suit] + star, colours[suit]))
    return row_of_tiles(names(cards), tiles)


def time_trial(
    init: Callable[..., Any], compare: Callable[..., Any], rules: Rules = ORDINARY, count: int = 500
) -> None:
    """Prints how long one comparison takes, on average. It deals the same hands every time."""
    dealer = random.Random(0)
    deals = [bytes(dealer.sample(range(52), 14)) for _ in range(count)]
    try:
        private_data = init(*rules)
        started = time.perf_counter()
        for cards in deals:
            compare(cards[:7], cards[7:], *rules, private_data)
    except NotImplementedError:
        print("Write both functions first, and run their cells.")
    else:
        print(f"{(time.perf_counter() - started) / count * 1e6:,.1f} microseconds a comparison")


def bytes_kept(*things: object) -> int:
    """The size of these things and all that they lead to. A function leads to the globals that it uses."""
    total, waiting = 0, list(things)
    seen: dict[int, object] = {}
    while waiting and total <= 20 * MOST_BYTES:
        thing = waiting.pop()
        if id(thing) not in seen:
            seen[id(thing)] = thing
            total += _own_bytes(thing)
            waiting.extend(_held_by(thing) if total <= 20 * MOST_BYTES else ())
    return total


def _own_bytes(thing: Any) -> int:
    """About the least that a 64-bit Python needs. `sys.getsizeof` would give half of that in a browser."""
    if thing is None or isinstance(thing, FunctionType | CodeType | ModuleType | type | memoryview):
        return 0
    if type(thing).__module__ == "numpy" and hasattr(thing, "base"):
        return int(thing.nbytes) if thing.base is None else 0
    with contextlib.suppress(TypeError, ValueError), memoryview(thing) as view:
        return len(view) * 8 if view.format in ("l", "L") else view.nbytes  # a C long has 4 bytes on some systems
    if isinstance(thing, int):
        return 28 + 4 * max(0, (thing.bit_length() - 1) // 30)
    if isinstance(thing, float):
        return 24
    if isinstance(thing, str):
        return 41 + len(thing.encode(errors="replace"))
    if isinstance(thing, dict | set | frozenset):
        return 64 + (30 if isinstance(thing, dict) else 26) * len(thing)
    return 40 + 8 * len(gc.get_referents(thing))


def _held_by(thing: Any) -> Iterable[object]:
    kind = thing if isinstance(thing, type) else type(thing)
    library = str(kind.__module__).partition(".")[0]
    if isinstance(thing, FunctionType):
        held = [*vars(thing).values(), thing.__closure__, thing.__defaults__, thing.__kwdefaults__]
        return [*held, *_used_by(thing.__code__, thing.__globals__)]
    if isinstance(thing, ModuleType) or (thing is kind and library in (*sys.stdlib_module_names, "numpy")):
        return []
    if library in NOT_TABLES:
        return [getattr(thing, "py_func", None)]  # a compiled function's tables count; its compiler does not
    if library == "numpy" and hasattr(thing, "base"):
        return [thing.base, *(thing.flat if thing.dtype == object else ())]
    return [*gc.get_referents(thing), *(thing if isinstance(thing, dict) else ())]


def _used_by(code: CodeType, scope: dict[str, Any]) -> Iterator[object]:
    """Only the globals that the code names, so that hands and results left lying in a notebook do not count."""
    library = str(scope.get("__name__")).partition(".")[0]
    if library in (*sys.stdlib_module_names, *NOT_TABLES, "numpy"):
        return
    steps = list(dis.get_instructions(code))
    texts = [constant for constant in code.co_consts if isinstance(constant, str)]
    found = [scope.get(step.argval) for step in steps if step.opname.endswith(("_GLOBAL", "LOAD_NAME"))]
    for name in (step.argval for step in steps if step.opname == "IMPORT_NAME"):
        found += [sys.modules.get(name), sys.modules.get(f"student_{name}")]
    if "globals" in code.co_names:
        found += [value for name, value in scope.items() if not name.startswith("__")]
    for module in [each for each in found if isinstance(each, ModuleType)]:
        found += [vars(module).get(name) for name in (*code.co_names, *texts)]
    yield from found
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used_by(constant, scope)
        elif isinstance(constant, tuple | frozenset) or _own_bytes(constant) > 1000:  # a table written out in full
            yield constant


def init_text(rules: Rules) -> str:
    return f"private_data = compare_poker_hands_init{rules}"


def compare_text(rules: Rules) -> str:
    return f"compare_poker_hands(hand({{}}), hand({{}}), {', '.join(map(str, rules))}, private_data)"


def pasteable(rules: Rules, pair: Pair) -> str:
    return f"{init_text(rules)}\n{filled(compare_text(rules), pair)}"


@once_a_check
def _last_init() -> dict[Rules, Run]:
    """This check's latest call of init, by its rules."""
    return {}


def prepare(rules: Rules, run_init: Callable[..., Run] = set_up) -> Run:
    """Init may be slow, so all the tests with these rules share one call of it."""
    last = _last_init()
    if rules not in last:
        last.clear()
        last[rules] = run_init(init_text(rules), seconds=INIT_SECONDS)
        if last[rules].problem:
            call("private_data = None")
    return last[rules]


def answers_to(rules: Rules, pairs: Sequence[Pair]) -> list[Any]:
    """A fault in init has its own tests. Here it matters only if the comparison cannot do without init."""
    init = prepare(rules)
    try:
        return call_many(compare_text(rules), pairs, init_text(rules))
    except CheckFailed:
        if init.problem:
            init.fail()
        raise


def result_in(answer: Any) -> Any:
    """The result counts even while the best fives are still missing."""
    return answer[0] if isinstance(answer, list | tuple) and answer else answer


def fives_in(answer: Any) -> Sequence[Any]:
    return answer[1:] if isinstance(answer, list | tuple) and len(answer) == 3 else (None, None)


def are_cards(thing: Any) -> bool:
    return isinstance(thing, list | tuple | bytes | set | frozenset) and all(
        type(card) is int and 0 <= card < 52 for card in thing
    )


def is_five_of(five: Any, cards: Sequence[int]) -> bool:
    return are_cards(five) and len(five) == len(set(five) & set(cards)) == 5


def fail_result(rules: Rules, pair: Pair, answer: Any, expected: int, hint: str) -> NoReturn:
    got = result_in(answer)
    known = isinstance(got, int | float) and got in VERDICTS
    if not known:
        hint = "Return three things, `result, best1, best2`. The result is exactly -1, 0 or 1."
    said = f"the result {got} ({VERDICTS[got]})" if known else repr(answer)
    fail_call(pasteable(rules, pair), said, f"{expected} ({VERDICTS[expected]})", hint, str)


def fail_five(rules: Rules, pair: Pair, answer: Any, side: int, expected: str, hint: str) -> NoReturn:
    five, text = fives_in(answer)[side], pasteable(rules, pair)
    if five is None:
        fail_call(text, answer, "three things: result, best1, best2", "Both hands get a best five, the loser too.")
    if is_five_of(five, hand(pair[1 - side])):
        hint = "best1 comes from hand 1 and best2 from hand 2, whichever wins."
    elif not is_five_of(five, hand(pair[side])):
        hint = OWN_CARDS_HINT
    said = (names(five) or "no cards") if are_cards(five) else repr(five)
    fail_call(text, f"{said} as best{side + 1}", expected, hint, str)


def expect_higher(higher: str, lower: str, rules: Rules = ORDINARY, hint: str = "") -> None:
    """The first hand wins, as hand 1 and as hand 2."""
    pairs = [(higher, lower), (lower, higher)]
    for pair, answer, expected in zip(pairs, answers_to(rules, pairs), (-1, 1), strict=True):
        if result_in(answer) != expected:
            fail_result(rules, pair, answer, expected, SIGN_HINT if _is_backwards(rules) else hint)


def _is_backwards(rules: Rules) -> bool:
    """Does even a full house lose to nothing, from both sides?"""
    house, nothing = "QC QD QH 8S 8C 3D 5H", "3C 4D 6H 10S 9D JH KS"
    if rules[0] and FACES[rules[1]] in nothing:
        return False
    return [result_in(answer) for answer in answers_to(rules, [(house, nothing), (nothing, house)])] == [1, -1]


def expect_tie(first: str, second: str, rules: Rules = ORDINARY, hint: str = "") -> None:
    (answer,) = answers_to(rules, [(first, second)])
    if result_in(answer) != 0:
        fail_result(rules, (first, second), answer, 0, hint)


def expect_best_five(cards: str, best: str, rules: Rules = ORDINARY, hint: str = "") -> None:
    """For a hand that has only one best five. It is tried as hand 1 and as hand 2."""
    spare = [name for name in CARD_NAMES if name not in cards.split() and name[:-1] != FACES[rules[1]]]
    other = " ".join(spare[::5][:7])
    pairs = [(cards, other), (other, cards)]
    for side, answer in enumerate(answers_to(rules, pairs)):
        if not is_five_of(fives_in(answer)[side], hand(best)):
            fail_five(rules, pairs[side], answer, side, f"{best}, in any order", hint)


def expect_accepted(rules: Rules, hint: str = "") -> None:
    if (run := prepare(rules)).problem:
        run.fail(("Expected", "no error: these rules are fine"), hint=hint)


def expect_refused(rules: Rules, hint: str = "") -> None:
    run = attempt(f"compare_poker_hands_init{rules}; None", seconds=INIT_SECONDS)  # its tables are not sent back
    run.called = f"compare_poker_hands_init{rules}"
    if run.problem is None:
        run.fail(("It raised", "nothing; expected a ValueError or a TypeError"), hint=hint)
    if not {"ValueError", "TypeError"} & set(run.problem.errors):
        run.fail(("Expected", "a ValueError or a TypeError"), hint=hint)


def expect_small(rules: Rules, *pairs: Pair) -> None:
    """At most 1 MB is kept after init, and after comparing these hands both ways round."""
    if (init := prepare(rules)).problem:
        init.fail()
    measure = "bytes_kept(private_data, compare_poker_hands_init, compare_poker_hands)"
    _expect_within_limit(init_text(rules), measure)
    both_ways = [*pairs, *(pair[::-1] for pair in pairs)]
    answers = answers_to(rules, both_ways)
    if all(result_in(answer) == result_in(answers[0]) for answer in answers):
        problem = "Every pair of hands gets the same result. These points are for a program that compares them."
        fail(("You called", pasteable(rules, pairs[0])), ("Problem", problem))
    calls = [filled(compare_text(rules), pair) for pair in pairs]
    _expect_within_limit("\n".join([init_text(rules), *calls]), measure)


def _expect_within_limit(before: str, measure: str) -> None:
    run = call(measure, seconds=INIT_SECONDS)
    if type(run.value) is not int or run.value > MOST_BYTES:
        run.called = f"{before}\n{measure}"
        advice = "Globals and caches count too. An `array` or `bytes` is far smaller than a list or a dictionary."
        run.fail(returned(run.value, f"at most {MOST_BYTES}"), hint=advice)


start(__name__)
