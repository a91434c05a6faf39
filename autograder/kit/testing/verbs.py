"""The words that tests are written in. A call is given as text, so that a failure can be pasted into a notebook."""

import builtins
import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

from autograder.kit.records.messages import Request
from autograder.kit.records.values import same, shorten
from autograder.kit.testing.runs import CheckFailed, FeedbackRow, Run, fail_result
from autograder.kit.testing.script import Answer, Feeds, Script, Stacker
from autograder.kit.testing.session import active_session

Show = Callable[[Any], str]


def attempt(text: str, answers: Iterable[Answer] = (), feed: Feeds | None = None, seconds: float = 0) -> Run:
    """Runs the text, whatever comes of it. Its last line gives the value; names that it sets last for the check."""
    return active_session().run(Script(Request("call", text, seconds=seconds), answers, feed=feed))


def set_up(text: str, seconds: float = 0) -> Run:
    """As `attempt`, for slow preparation that checks share: it is run once, and later calls go on from there."""
    return active_session().set_up(Script(Request("call", text, seconds=seconds)))


def attempt_each(texts: Sequence[str]) -> Iterator[Run]:
    """As `attempt` on each in turn, with fewer messages."""
    runs = active_session().run_batch([Script(Request("call", text)) for text in texts])
    return itertools.chain(runs, map(attempt, texts[len(runs) :]))


def call(text: str, answers: Iterable[Answer] = (), feed: Feeds | None = None, seconds: float = 0) -> Run:
    """As `attempt`, but the check fails unless the call returns."""
    run = attempt(text, answers, feed, seconds)
    if run.problem:
        run.fail()
    return run


def expect(text: str, expected: Any, hint: str = "", show: Show = repr, **options: Any) -> Run:
    """The text's last line has this value. `options` are those of `attempt`."""
    run = attempt(text, **options)
    if run.problem:
        asked = "It asked another question, but it should have returned by now." if run.waiting else ""
        run.fail(("Problem", asked), ("Expected", shorten(show(expected))), hint=hint)
    if not same(run.value, expected):
        if "(" not in text.strip().rpartition("\n")[2]:  # a variable, which no `return` could mend
            right = None if run.value is None else expected
            run.fail(("Its value is", returned(run.value, show(expected), show)[1]), hint=hint, right=right)
        run.fail(returned(run.value, show(expected), show), hint=hint, right=expected)
    return run


def returned(value: Any, expected: str, show: Show = repr) -> FeedbackRow:
    return "It returned", f"{shorten(show(value))}; expected {shorten(expected)}"


def expect_refusal(good: str, *bad: str, hint: str = "") -> None:
    """Each bad call raises ValueError or TypeError. The good one must return, or refusing everything would pass."""
    runs = attempt_each([good, *bad])
    if (run := next(runs)).problem:
        run.fail(("Expected", "no error: this call is fine"))
    for run in runs:
        run.is_bad_call = True
        if run.problem is None:
            run.fail(returned(run.value, "a ValueError or a TypeError"), hint=hint)
        if not {"ValueError", "TypeError"} & set(run.problem.errors):
            run.fail(("Expected", "a ValueError or a TypeError"), hint=hint)


def call_many(text: str, rows: Sequence[tuple[Any, ...]], setup: str = "") -> list[Any]:
    """Makes the call once a row, with the row's values in the text's `{}` holes.

    `setup` is the text of an earlier call that these depend on; a failure shows it first.
    """
    run = active_session().run(Script(Request("call_many", text, rows)))
    if run.problem or not isinstance(run.value, list) or len(run.value) != len(rows):
        run.called = f"{setup}\n{filled(text, rows[min(max(run.row, 0), len(rows) - 1)])}".strip()
        if run.problem:
            run.fail()
        run.fail(("It returned", "a value that is huge, or holds itself"))
    return run.value


def filled(text: str, row: tuple[Any, ...]) -> str:
    """One row's call, as a student would type it."""
    return text.format(*(json.dumps(value) if isinstance(value, str) else repr(value) for value in row))


def fail_call(text: str, value: Any, expected: str, hint: str = "", show: Show = repr, right: Any = None) -> NoReturn:
    """`expected` is in words. Given the `right` result too, a value of another type is named as that."""
    fail_result([("You called", text), returned(value, expected, show)], value, right, hint)


def play(answers: Iterable[Answer] = (), stack: Mapping[str, Stacker] | None = None, feed: Feeds | None = None) -> Run:
    """Starts the game or the script afresh, and plays until it ends or the answers run out. It judges nothing."""
    game = active_session().run(Script(Request("play"), answers, stack, feed))
    if not game.answers:
        game.must_not_crash()
    return game


def passes(test: Callable[..., object], *arguments: Any, **options: Any) -> bool:
    """Runs a test without failing the check, to leave out a case that leans on a rule which is already broken."""
    try:
        test(*arguments, **options)
    except CheckFailed:
        return False
    return True


def writing(part: str) -> str:
    """The Markdown that the student handed in for a text item."""
    return active_session().student.writing.get(part, "")


def functions_defined() -> list[str]:
    """The names of the top-level functions that the student wrote."""
    return list(active_session().student.facts.functions)


def ask_for_review(reason: str, run: Run | None = None) -> None:
    """Lists the submission for the instructor, with the dialogue. For when a test cannot tell."""
    active_session().review.append(f"{reason}\n{run.dialogue()}" if run else reason)


def remote_function(name: str, calls: list[Run]) -> Callable[..., Any]:
    """The student's function as plain `assert` tests see it: it returns, prints and raises as theirs does.

    Each call is added to `calls`.
    """

    def function(*arguments: Any, **keywords: Any) -> Any:
        shown = [*map(repr, arguments), *(f"{key}={value!r}" for key, value in keywords.items())]
        run = attempt(f"{name}({', '.join(shown)})")
        calls.append(run)
        print(end=run.printed)
        if run.problem is None:
            return run.value
        try:
            run.fail()
        except CheckFailed as failure:
            kinds = [getattr(builtins, error, None) for error in run.problem.errors]
            kind = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Exception)), None)
            if kind is None or issubclass(kind, UnicodeError | ExceptionGroup):
                raise
            raise kind(run.problem.detail.partition(": ")[2]) from failure

    return function
