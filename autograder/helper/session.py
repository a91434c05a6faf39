"""The test's end of the line to student code: it answers prompts, stacks lists and feeds values."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from autograder.helper.driver import Driver, Message
from autograder.helper.guard import Problem
from autograder.helper.plan import PartPlan
from autograder.helper.runs import EXPLANATIONS, Run
from autograder.helper.source import Place
from autograder.helper.values import decode_value

Transport = Callable[[Message, Callable[[Message], Any]], Message]  # a request and who answers questions -> the reply
Answer = str | Callable[[Run], str]
Stacker = Callable[[Run, int], list[Any] | None]  # the run so far and the list's length -> its new content


class BadAnswer(str):
    """An answer that should be refused, and so does not move the game on."""


class Garbled(Exception):
    """Student code wrote to the line itself."""


class Session:
    """One try at one check."""

    current: "Session | None" = None

    def __init__(self, part: PartPlan, transport: Transport, caught: dict[Place, str]) -> None:
        self.part, self.transport, self.caught = part, transport, caught
        self.main_only = False
        self.stand_ins: tuple[str, ...] = ()
        self.lists = ""
        self.reference: Transport | None = None
        self.writing: Mapping[str, str] = {}  # by part
        self.functions: list[str] = []
        self.review: list[str] = []
        self.row = -1  # where a batch of calls stopped
        self.unwritten = False  # the part itself is missing
        self.memory: dict[object, Any] = {}  # of this check alone
        self.learnt: dict[object, Any] = {}  # of the program; the grader may hand it on to the next check
        self.last_run: Run | None = None  # of a plain `assert` test

    def run(
        self,
        request: Message,
        answers: Iterable[Answer] = (),
        stack: Mapping[str, Stacker] | None = None,
        feed: Mapping[str, Iterable[Any]] | None = None,
    ) -> Run:
        run, script, stackers = Run(request.get("text", "")), iter(answers), stack or {}
        feeds = {name: iter(values) for name, values in (feed or {}).items()}
        swaps = {"stack": list(stackers), "feed": list(feeds), "stand_in": self.stand_ins, "lists": self.lists}
        caught = [(*place, kind) for place, kind in self.caught.items()]
        usual: Message = {"part": self.part.name, "seconds": self.part.seconds, "main_only": self.main_only}

        # Answers that are fixed in advance go in one message, which halves the cost of a game.
        fixed = isinstance(answers, list) and all(isinstance(text, str) for text in answers)
        ahead: list[str] = [*answers] if fixed else []  # type: ignore[list-item]

        def catch_up(message: Message) -> None:
            for printed in _field(message, "screens", list):
                if not isinstance(printed, str) or len(run.answers) >= len(ahead):
                    raise Garbled
                run.show(printed)
                run.answers.append(ahead[len(run.answers)])
                run.screens.append("")
                next(script, None)
            run.show(_field(message, "printed", str))

        def answer(question: Message) -> Any:
            catch_up(question)
            kind, name = question.get("ask"), str(question.get("name"))
            if kind == "input":
                if (typed := next(script, None)) is None:
                    return None
                run.answers.append(typed(run) if callable(typed) else typed)
                run.screens.append("")
                return _seeded(run.answers[-1:], after=run.answers[:-1])[0]
            if kind == "stack" and name in stackers:
                return stackers[name](run, min(_field(question, "size", int), 100_000))
            if kind == "feed" and name in feeds:
                return [value for _, value in zip([0], feeds[name], strict=False)]
            if kind == "stand_in" and name in self.stand_ins and self.reference:
                apply = {**usual, "verb": "apply", "name": name, "arguments": _field(question, "arguments", str)}
                before = len(run.answers)
                reply = self.reference({**apply, "swaps": {"feed": list(feeds)}, "caught": [], "answers": None}, answer)
                return _pass_on(reply, len(run.answers) > before)
            raise Garbled

        try:
            sent = {**usual, "swaps": swaps, "caught": caught, "answers": _seeded(ahead) if fixed else None}
            reply = self.transport(sent | request, answer)
            catch_up(reply)
            self._read(reply, run)
        except Garbled:
            run.problem = Problem("died", "It interfered with the grader's connection to it.")
        self.unwritten = run.problem is not None and run.problem.kind == "missing"
        return run

    def _read(self, reply: Message, run: Run) -> None:
        """Trusts nothing about the reply's shape."""
        try:
            run.value, self.row = decode_value(reply["value"]), _field(reply, "row", int)
            self.caught.update({_place(place): kind for *place, kind in reply["caught"][:100] if kind in EXPLANATIONS})
            if reply["problem"]:
                kind, detail, place, line, errors = reply["problem"]
                if kind not in EXPLANATIONS:
                    raise Garbled
                names = tuple(map(str, errors))
                run.problem = Problem(kind, str(detail)[:500], _place(place) if place else None, str(line)[:200], names)
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
            raise Garbled from error


def _seeded(answers: list[str], after: Iterable[str] = ()) -> list[tuple[str, int]]:
    """Each with its seed. Bad answers don't count, so that random remarks are the same with them and without."""
    seed = sum(not isinstance(text, BadAnswer) for text in after)
    return [("".join(text), seed := seed + (not isinstance(text, BadAnswer))) for text in answers]


def _field(message: Message, key: str, kind: type) -> Any:
    if not isinstance(value := message.get(key), kind):
        raise Garbled
    return value


def _place(data: Any) -> Place:
    file, cell, line = data
    return Place(str(file)[:300].encode("utf-8", "replace").decode(), int(cell), int(line))


def _pass_on(reply: Message, prompted: bool) -> Message:
    """The reference's result, printed text and exception, without its places or lines."""
    kind, detail, *_ = reply["problem"] or ("", "")
    stop = (kind if kind in ("input", "feed") else "slow", detail) if kind not in ("", "raised") else None
    error = detail if kind == "raised" else ""
    kept = {key: reply[key] for key in ("value", "printed", "repeatable")}
    return {**kept, "error": error, "stop": stop, "prompted": prompted}


def active_session() -> Session:
    if Session.current is None or Driver.busy:
        raise RuntimeError('This works only in a test cell, inside `with check("...")`.')
    return Session.current
