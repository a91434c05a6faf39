"""All that passes between a test and student code.

A test sends a Request and gets a Reply. Before it replies, the driver may put Questions to the test. Each message is
a tuple of plain data, so it can cross to a sandbox.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from autograder.kit.records.source import Place

NotRunKind = Literal["missing", "misnamed", "unparsed", "forbidden"]
ProblemKind = Literal[
    "raised", "spin", "slow", "recursion", "memory", "input", "feed", "blocked", "died", "unavailable", NotRunKind
]
DriverVerb = Literal["call", "call_many", "apply", "play", "test", "facts", "prompts"]  # each is a method of Driver
SandboxVerb = Literal["renew", "edit", "cell", "pack", "unpack"]  # for a child, its Editor and its NotebookKernel
# What the result of a call of the reference rests on. "state" is its own variables, once a call has changed them.
DependsOn = Literal["arguments", "seed", "state", "more"]
Typed = tuple[str, int]  # an answer, and the seed that `random` gets with it
Stacked = tuple[str, int, tuple[int, ...], list[Any]]  # a function, its list's length, the seeds it is for, the content
Caught = tuple[str, int, int, ProblemKind]  # a place where the student's code had to be stopped, and why


class Problem(NamedTuple):
    """Why a call or a game did not end in the ordinary way."""

    kind: ProblemKind
    detail: str = ""
    place: Place | None = None
    line: str = ""
    errors: tuple[str, ...] = ()  # the exception's class and its bases

    @property
    def was_not_run(self) -> bool:
        """Was there no answer that could be run?"""
        return self.kind in get_args(NotRunKind)


class Request(NamedTuple):
    verb: Literal[DriverVerb, SandboxVerb]
    text: str = ""  # the call or the cell; for `apply`, the function's name
    rows: Sequence[tuple[Any, ...]] = ()  # for `call_many`
    arguments: str = ""  # for `apply`, encoded; for `test`, the code to run first
    item: str = ""
    main_only: bool = False  # for `play`: call main(), and leave out the file's other top-level code
    seconds: float = 0
    caught: Sequence[Caught] = ()
    # The functions to patch, by name, and what a fallback does about lists. Patches explains them.
    stack: tuple[str, ...] = ()
    feed: tuple[str, ...] = ()
    fallback: tuple[str, ...] = ()
    lists: str = ""
    watch: tuple[str, ...] = ()  # functions whose calls are noted
    # What the test knows in advance, which saves the driver from asking. `answers` is all of them, or None.
    answers: Sequence[Typed] | None = None
    stacks: Sequence[Stacked] = ()
    feeds: Mapping[int, list[Any]] = {}  # the one fed function's values, from the answer with each seed on
    # Which question each of those answers is for, and which one each site asks. Once the two differ, the driver asks.
    questions: Sequence[str] = ()
    sites: Mapping[str, str] = {}
    asides: Sequence[str] = ()  # the sites of questions that the rules do not have, for which it always asks
    past_prints: bool = False  # for `play`: carry on after a `print` that raises
    ask_always: bool = False  # even for a known fallback, so that the dialogue is whole and can be replayed
    seed: int = 0  # for `apply`
    quick: bool = False  # a failure would not be final, so idle lessons and the ticks of short steps may be left out


class Question(NamedTuple):
    kind: Literal["input", "stack", "feed", "fallback", "attributes"]  # the sandbox answers the last itself
    name: str = ""  # of the patched function
    size: int = 0  # of the list to stack
    arguments: str = ""  # for a fallback, encoded
    screens: tuple[str, ...] = ("",)  # printed since the last message, cut at each answer that was sent in advance
    request: int = 0  # which of a batch is being carried out
    sites: tuple[str, ...] = ("",)  # for each screen, the stack of student lines at which it ended
    fed: tuple[int, ...] = ()  # and how many of the values that were sent in advance it took
    seed: int = 0  # for a fallback: how many since the code was loaded have depended on more than their arguments


class FallbackResult(NamedTuple):
    """The answer to a "fallback" question: what the reference's function did, without its places or lines."""

    value: str  # encoded
    printed: str
    prompted: bool
    problem: tuple[ProblemKind, str] | None
    depends_on: DependsOn = "more"


class Reply(NamedTuple):
    value: str = "null"  # encoded
    screens: tuple[str, ...] = ("",)  # as in a Question
    problem: Problem | None = None
    row: int = -1  # where `call_many` stopped
    caught: tuple[Caught, ...] = ()
    depends_on: DependsOn = "more"  # for `apply`
    sites: tuple[str, ...] = ("",)  # as in a Question
    fed: tuple[int, ...] = ()
    print_errors: tuple[Problem, ...] = ()  # that the game was carried past
    refused: Problem | None = None  # by the sandbox, although the code caught the error and went on
    used: tuple[str, ...] = ()  # the watched functions that were called


class CellOutcome(NamedTuple):
    """How a plain nbgrader cell went. It is the value of the Reply to `test` and to `cell`."""

    problem: Problem | None = None  # its place is the student's own line, if one was running
    line: int = 0  # of the cell, where it stopped
    statement: int = 0  # the first line of the top-level statement that holds that line
    compared: str = ""  # the values in a failed assertion
    score: float | None = None  # a number on the last line
    stderr: str = ""
    blocked: tuple[tuple[int, str], ...] = ()  # top-level lines that did not get what they needed; 0 is all of them

    def line_in(self, source: str) -> str:
        return "".join(source.split("\n")[self.line - 1 : self.line]).strip()


Answerer = Callable[[Question], Any]
# Takes one request, or a batch. Only the first few of a batch may get a reply.
Transport = Callable[[Sequence[Request], Answerer], list[Reply]]


class Garbled(Exception):
    """A message makes no sense, so student code has written to the connection itself."""


INTERFERED = Problem("died", "It interfered with the grader's connection to it.")  # what Garbled is reported as
