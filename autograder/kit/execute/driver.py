"""Carries out one check's requests on student code."""

import ast
import builtins
import contextlib
import functools
import inspect
import random
import re
import string
import traceback
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

from autograder.kit.execute.channel import Channel
from autograder.kit.execute.comparisons import TEST_LABEL, Comparisons
from autograder.kit.execute.console import Screen, console_patches, patched
from autograder.kit.execute.facts import StaticFacts, static_facts
from autograder.kit.execute.known_results import KnownResults
from autograder.kit.execute.lessons import without_idle_lessons
from autograder.kit.execute.limiter import LoopLimiter, Stop
from autograder.kit.execute.loader import Loader, Missing, Surroundings
from autograder.kit.execute.members import member_function
from autograder.kit.execute.patches import Patches
from autograder.kit.execute.reference_state import ReferenceState
from autograder.kit.execute.scores import compile_steps, last_value, score_of
from autograder.kit.records.messages import Answerer, CellOutcome, DependsOn, FallbackResult, Reply, Request
from autograder.kit.records.source import Place
from autograder.kit.records.values import encode_value

BATCH_SHARE = 0.1  # of its time limit that a request gets in a batch
CHANGEABLE = (list, bytearray, dict, set)
NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")


class StudentNames(dict[str, Any]):
    """Python's built-ins, and behind them the student's own names, as they are at the moment of asking."""

    def __init__(self, find: Callable[[str], Any]) -> None:
        super().__init__(vars(builtins))
        self.find = find

    def __missing__(self, name: str) -> Any:
        return self.find(name)


class Driver:
    """Calling it is a Transport. Games and scripts get freshly loaded code; calls share theirs until patches change."""

    def __init__(
        self,
        limiter: LoopLimiter,
        helper: ModuleType,
        new_loader: Callable[[Surroundings], Loader] = Loader,
        known: KnownResults[FallbackResult] | None = None,
    ) -> None:
        self.program, self.limiter, self.helper, self.new_loader = limiter.program, limiter, helper, new_loader
        self.screen = Screen(self.program.plan.output_mb * 2**20)
        self.names: dict[str, Any] = {}  # what the text of a call can see
        self.patched_for: object = None
        self.known = known  # the reference's results, which may outlast this check

    def __call__(self, requests: Sequence[Request], answerer: Answerer) -> list[Reply]:
        if len(requests) == 1:
            return [self._carry_out(requests[0], 0, answerer)]
        # The test may fail before it needs the rest of a batch. So a request that runs long is left for its own
        # turn, and nothing is held against the student for it.
        limiter, replies = self.limiter, []
        for index, request in enumerate(requests):
            caught, limiter.overran = dict(limiter.caught), False
            brief = request._replace(seconds=request.seconds * BATCH_SHARE)
            reply = self._carry_out(brief, index, answerer)
            newly_caught = limiter.caught.keys() - caught.keys() - {each[:3] for each in request.caught}
            if limiter.overran or newly_caught or (reply.problem and reply.problem.kind not in ("input", "raised")):
                limiter.caught = caught
                break
            replies.append(reply)
        return replies

    def _carry_out(self, request: Request, index: int, answerer: Answerer) -> Reply:
        limiter = self.limiter
        self.channel = Channel(request, index, answerer, limiter, self.screen)
        known = {Place(file, cell, line): kind for file, cell, line, kind in request.caught}
        limiter.begin(request.seconds, known, request.quick)
        wanted = (request.stack, request.feed, request.fallback, request.lists, request.watch, request.past_prints)
        if request.verb == "play" or request.item in self.program.plan.scripts or wanted != self.patched_for:
            self._load_afresh(request)
            self.patched_for = wanted
        self.row = -1
        self.depends_on: DependsOn = "more"
        value, problem = "null", None
        with patched(self.loader.around.attributes):
            try:
                self.loader.refuse_forbidden(request.item if request.verb not in ("facts", "prompts") else "")
                limiter.running = True
                value = encode_value(getattr(self, f"_{request.verb}")(request))
                problem = limiter.problem  # a `finally` can swallow a Stop
            except Missing as missing:
                problem = missing.problem
            except KeyboardInterrupt:
                raise  # the student pressed Jupyter's stop button
            except BaseException as error:
                limiter.running = False
                problem = self.loader.explain(error)
            finally:
                limiter.running = False
        if problem:
            limiter.note(problem)
        caught = tuple((*place, kind) for place, kind in limiter.caught.items())
        screens, sites, fed = self.channel.take_screens(self.channel.waits_at)
        patches = self.loader.around.patches
        print_errors, used = (*patches.print_errors,)[:10], (*sorted(patches.used),)
        return Reply(
            value, screens, problem, self.row, caught, self.depends_on, sites, fed, print_errors, limiter.refused, used
        )

    def _load_afresh(self, request: Request) -> None:
        def input(prompt: object = "") -> str:
            return self.channel.input(prompt)

        known = None if request.ask_always else self.known
        patches = Patches(request, lambda question: self.channel.ask(question), self.limiter, known)
        attributes = console_patches(self.screen, input, self.limiter.commands) + patches.attributes()
        self.loader = self.new_loader(Surroundings(self.limiter, self.screen, self.helper, input, patches, attributes))
        self.state = ReferenceState(self.loader.modules)
        if request.verb == "play" and request.quick and request.item not in self.program.plan.scripts:
            self.loader.statements = without_idle_lessons(self.program)
        self.names = {**vars(self.helper)}
        for name in self.program.plan.functions:
            self.names.pop(name, None)
        self.names["__builtins__"] = StudentNames(lambda name: self.loader.variable(name, request.item))
        random.seed(0)

    def _bind(self, request: Request) -> None:
        """Loads the required functions and classes that the text names. If the item is a script, it runs that."""
        functions, words = self.program.plan.functions, dict.fromkeys(NAME.findall(request.text))
        if words and request.item in self.program.plan.scripts:
            variables = self.loader.script(request.item, words)
            called = {name for name in words if hasattr(builtins, name) and f"{name}(" in request.text}  # `sum = 0`
            self.names |= {name: variables[name] for name in (words.keys() & variables.keys()) - called}
        for name in words:
            if name in functions and name not in self.names:
                self.names[name] = self.loader.function(name, functions[name])
                random.seed(0)
        self.limiter.resume()

    def _evaluate(self, text: str) -> Any:
        return last_value(_compiled(text), self.names)

    def _call(self, request: Request) -> Any:
        self._bind(request)
        return self._evaluate(request.text)

    def _call_many(self, request: Request) -> list[Any]:
        self._bind(request)
        holes = [f"_{n}" for n, (_, field, *_) in enumerate(string.Formatter().parse(request.text)) if field == ""]
        function = self._evaluate(f"lambda {', '.join(holes)}: {request.text.format(*holes)}")
        limiter, values = self.limiter, []
        for self.row, row in enumerate(request.rows):
            limiter.step += 1
            value = function(*row)
            # Copied at once, because a function may hand back the same list every time.
            values.append(value if type(value) is int else _snapshot(value))
            if limiter.problem:
                raise Stop
        return values

    def _apply(self, request: Request) -> Any:
        """The other end of a fallback: here the program is the reference."""
        function, heap = self._reference_function(request.text), self.loader.around.patches.heap()
        arguments, pairs = heap.unpack(request.arguments)
        keywords = dict(pairs)
        heap.remember()
        try:
            inspect.signature(function).bind(*arguments, **keywords)
        except TypeError:  # the student has other names for the parameters, and Patches sent them in order
            arguments, keywords = [*arguments, *keywords.values()], {}
        self.state.note_new_modules()
        random.seed(request.seed)
        chance = random.getstate()
        try:
            return heap.pack(function(*arguments, **keywords))
        finally:
            if self.state.has_changed():
                self.depends_on = "state"
            elif "numpy" not in self.program.imports and not self.limiter.problem:
                self.depends_on = "arguments" if random.getstate() == chance else "seed"

    def _reference_function(self, text: str) -> Callable[..., Any]:
        name, _, member = text.partition(".")
        if name in self.program.plan.scripts:
            return functools.partial(self._script_variables, name)
        self._bind(Request("call", name))
        function: Callable[..., Any] = member_function(self.names[name], member) if member else self.names[name]
        return function

    def _script_variables(self, item: str) -> dict[str, Any]:
        with self.loader.loading():
            variables = self.loader.script(item)
        own = {name: variables.get(name) for each in self.program.script(item) for name in sorted(each.sets)}
        return {name: value for name, value in own.items() if not (callable(value) or isinstance(value, ModuleType))}

    def _play(self, request: Request) -> None:
        if request.item in self.program.plan.scripts:
            self.loader.script(request.item)
            return
        try:
            self.loader.play(request.item, request.main_only)
        except SystemExit as leaving:
            if isinstance(leaving.code, str):  # Python shows this text as it ends
                self.screen.write(f"{leaving.code}\n")

    def _test(self, request: Request) -> CellOutcome:
        """A plain nbgrader test, which sees the names of the item's file."""
        self._bind(request)
        file, comparisons = self.program.items.get(request.item), Comparisons()
        names = {**self.names, **(vars(self.loader.load(file)) if file else {}), Comparisons.NAME: comparisons}
        names |= {name: self._timed(self.names[name]) for name in self.program.plan.functions if name in self.names}
        tree = comparisons.visit(ast.parse(request.text))
        self.limiter.resume()
        try:
            exec(request.arguments, names)
            value = last_value(compile_steps(tree.body, TEST_LABEL), names)
        except Exception as error:
            frames = traceback.walk_tb(error.__traceback__)
            line = [0, *(line for frame, line in frames if frame.f_code.co_filename == TEST_LABEL)][-1]
            return CellOutcome(self.loader.explain(error), line, compared=comparisons.shown(error, line))
        return CellOutcome(score=score_of(value))

    def _timed(self, function: Any) -> Any:
        """Each call that a test makes gets the whole time limit."""

        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            self.limiter.step += 1
            return function(*arguments, **keywords)

        return call if isinstance(function, FunctionType) else function

    def _facts(self, request: Request) -> StaticFacts:
        return static_facts(self.program)

    def _prompts(self, request: Request) -> list[Place]:
        """Loads the function files, and says where one asks for typing."""
        program = self.program
        files = program.files_of("function") - program.files_of("game", "script")
        for file in sorted(files):
            self.loader.load(file)
        places = [problem.place for problem in self.loader.skipped if problem.kind == "input"]
        return [place for place in places if place and place.file in files]


@functools.lru_cache(256)
def _compiled(text: str) -> list[CodeType]:
    """The steps of a call's text. The last gives its value."""
    with contextlib.suppress(SyntaxError):  # most are one expression, which needs no tree
        return [compile(text, "<check>", "eval")]
    return compile_steps(ast.parse(text).body, "<check>")


def _snapshot(value: Any) -> Any:
    if type(value) is list or type(value) is tuple:
        return type(value)([item.copy() if type(item) in CHANGEABLE else item for item in value])
    return value.copy() if type(value) in CHANGEABLE else value
