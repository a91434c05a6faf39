"""Carries out one check's requests on student code. Requests and replies are plain data, on either transport."""

import ast
import contextlib
import functools
import random
import re
import string
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from autograder.helper.console import Screen, console_patches, patched
from autograder.helper.guard import Guard, Problem, Stop
from autograder.helper.loader import Loader
from autograder.helper.program import Program
from autograder.helper.source import Place
from autograder.helper.style import survey
from autograder.helper.swaps import Swaps
from autograder.helper.values import decode_value, encode_value

Message = dict[str, Any]


class Missing(Exception):
    """The student has not written this function. Arguments: its name and its part."""


class Driver:
    busy = False  # student code is running, so a test that it holds must not start another

    def __init__(self, program: Program, helper: ModuleType, ask: Callable[[Message], Any]) -> None:
        self.program, self.helper, self.send = program, helper, ask
        self.guard = Guard(program)
        self.screen = Screen(program.plan.output_mb * 2**20)
        self.swaps = Swaps(self.ask, self.guard, {})
        self.loader = self._new_loader()
        self.names: dict[str, Any] = {}  # what the text of a call can see
        self.row = -1
        self.errand = 0  # which of several requests is being carried out
        self.seed = 0  # of the last answer: how many good ones there have been
        self.stacks: list[tuple[str, int, tuple[int, ...], list[Any]]] = []  # sent ahead: name, size, seeds, content
        self.repeatable = False  # the last stand-in left nothing to chance
        self.answers: list[tuple[str, int]] = []  # sent ahead, each with its seed; the next one is last
        self.more_answers = True  # the test may have others, if asked
        self.screens: list[str] = []  # what was shown before each of those, and not yet sent

    def handle(self, request: Message) -> Message:
        return self._several(request) if request["verb"] == "several" else self._carry_out(request)

    def _several(self, request: Message) -> Message:
        """The test might never have made these requests. So one that runs long is dropped, and leaves no blame."""
        guard, replies = self.guard, []
        for self.errand, each in enumerate(request["requests"]):
            caught, guard.overran = dict(guard.caught), False
            reply = self._carry_out({**each, "seconds": each["seconds"] / 10})
            known = {*caught, *(tuple(place) for *place, _ in each["caught"])}
            usual = reply["problem"] is None or reply["problem"].kind in ("input", "raised")
            if guard.overran or guard.caught.keys() - known or not usual:
                guard.caught = caught
                break
            replies.append(reply)
        return {"replies": replies}

    def _carry_out(self, request: Message) -> Message:
        guard = self.guard
        self.repeatable, self.seed, self.stacks = False, 0, request.get("stacks", [])
        guard.seconds = request["seconds"]
        self.answers, self.more_answers = (request["answers"] or [])[::-1], request["answers"] is None
        guard.caught.update({Place(*place): kind for *place, kind in request["caught"]})
        if request["verb"] == "play" or request["swaps"] != self.swaps.wanted or not self.names:
            self.swaps = Swaps(self.ask, guard, request["swaps"])
            self.loader = self._new_loader()
            self.names = dict(vars(self.helper))
            random.seed(0)
        value, problem, self.guard.prompted, self.row = "null", None, False, -1
        with patched(console_patches(self.screen, self.input) + self.swaps.patches()):
            try:
                guard.resume()
                Driver.busy = guard.running = True
                value = encode_value(getattr(self, f"_{request['verb']}")(request))
                problem = guard.problem  # a `finally` can swallow a Stop
            except Missing as missing:
                problem = self._why_missing(*missing.args)
            except KeyboardInterrupt:
                raise  # the student pressed Jupyter's stop button
            except BaseException as error:
                guard.running = False
                problem = self.loader.explain(error)
            finally:
                Driver.busy = guard.running = False
        if problem:
            guard.note(problem)
        caught = [[*place, kind] for place, kind in guard.caught.items()]
        return {
            "value": value,
            **self._shown(),
            "problem": problem,
            "row": self.row,
            "caught": caught,
            "repeatable": self.repeatable,
        }

    def ask(self, message: Message) -> Any:
        """Puts a question to the test, whose time is not the student's."""
        if self.guard.problem:
            raise Stop
        for index, (name, size, seeds, _) in enumerate(self.stacks):
            if self.seed in seeds and message == {"ask": "stack", "name": name, "size": size}:
                return self.stacks.pop(index)[-1]
        Driver.busy = self.guard.running = False
        try:
            reply = self.send({**message, **self._shown(), "errand": self.errand})
            if message["ask"] == "stand_in" and reply["prompted"]:
                self.answers, self.stacks, self.more_answers = [], [], True  # what was sent ahead is out of step
            return reply
        finally:
            Driver.busy = self.guard.running = True

    def _shown(self) -> Message:
        screens, self.screens = self.screens, []
        return {"screens": screens, "printed": self.screen.take()}

    def input(self, prompt: object = "") -> str:
        if self.guard.loading:
            self.guard.stop("input")
        self.screen.write(str(prompt))
        if self.guard.problem:
            raise Stop
        if self.answers:
            self.screens.append(self.screen.take())
            answer: tuple[str, int] | None = self.answers.pop()
        else:
            answer = self.ask({"ask": "input"}) if self.more_answers else None
        self.guard.answered()
        if answer is None:
            self.guard.stop("input")
        self.seed = answer[1]
        random.seed(self.seed)
        return str(answer[0])

    def _new_loader(self) -> Loader:
        return Loader(
            self.guard, self.screen, self.helper, self.swaps.swap, {"input": self.input, **self.swaps.feeders()}
        )

    def _bind(self, text: str) -> None:
        """Loads the student's functions that the text names."""
        functions = self.program.plan.functions
        for name in dict.fromkeys(re.findall(r"\w+", text)):
            if name in functions and name not in self.names:
                function = self.loader.function(name, functions[name])
                if function is None:
                    raise Missing(name, functions[name])
                self.names[name] = function
                random.seed(0)
        self.guard.resume()

    def _evaluate(self, text: str) -> Any:
        return [eval(code, self.names) for code in _compiled(text)][-1]

    def _call(self, request: Message) -> Any:
        self._bind(request["text"])
        return self._evaluate(request["text"])

    def _many(self, request: Message) -> list[Any]:
        self._bind(request["text"])
        holes = [f"_{n}" for n, (_, field, *_) in enumerate(string.Formatter().parse(request["text"])) if field == ""]
        function = self._evaluate(f"lambda {', '.join(holes)}: {request['text'].format(*holes)}")
        guard, values = self.guard, []
        for self.row, row in enumerate(request["rows"]):
            guard.step += 1
            value = function(*row)
            # Copied at once, because a function may hand back the same list every time.
            values.append(value if type(value) is int else _snapshot(value))
            if guard.problem:
                raise Stop
        return values

    def _apply(self, request: Message) -> Any:
        """Stands in for a student's function. Here the program is the reference."""
        self._bind(request["name"])
        arguments, keywords = decode_value(request["arguments"])
        before = random.getstate()
        value = self.names[request["name"]](*arguments, *keywords.values())  # students name their own parameters
        self.repeatable = random.getstate() == before and "numpy" not in self.program.imports
        return value

    def _play(self, request: Message) -> None:
        file = self.program.parts.get(request["part"])
        if file is None:
            raise Missing("main", request["part"])
        try:
            module = self.loader.load(file) if request["main_only"] else self._run_as_main(file)
            if not self.guard.prompted:
                if not callable(main := vars(module).get("main")):
                    raise Missing("main", request["part"])
                self.screen.take()
                self.guard.resume()
                main()
        except SystemExit as leaving:
            if isinstance(leaving.code, str):  # Python shows this text as it ends
                self.screen.write(f"{leaving.code}\n")

    def _run_as_main(self, file: str) -> ModuleType:
        module = self.loader.new_module(file, "__main__")
        played_in = None
        for statement in self.program.statements[file]:
            if played_in is not None and (statement.calls_main or statement.place.cell != played_in):
                break  # the game is over; the rest is another go, or a trial
            self.loader.try_statement(statement, module, must_work=lambda: self.guard.prompted)
            if statement.calls_main and self.guard.prompted:
                played_in = statement.place.cell
        return module

    def _survey(self, request: Message) -> Message:
        return survey(self.program)

    def _prompts(self, request: Message) -> list[Place | None]:
        """Loads the function files, and says where one asks for typing."""
        program = self.program
        kinds = {part: program.plan.parts[part].kind for part in program.parts}
        games = {file for part, file in program.parts.items() if kinds[part] == "game"}
        files = {file for part, file in program.parts.items() if kinds[part] == "function"} - games
        for file in sorted(files):
            self.loader.load(file)
        places = [problem.place for problem in self.loader.skipped if problem.kind == "input"]
        return [place for place in places if place and place.file in files]

    def _why_missing(self, name: str, part: str) -> Problem:
        file = self.program.parts.get(part)
        if file is None:
            return Problem("missing", f"No file defines {name}.")
        texts = {cell.number: cell.text for cell in self.program.files[file].cells}
        errors = [error for error in self.program.syntax_errors if error[0].file == file]
        in_its_cell = [error for error in errors if f"def {name}" in texts[error[0].cell]]
        for place, message in in_its_cell or (errors if name == "main" else []):
            return self.guard.describe("missing", f"Python cannot read the code. {message}", place)
        for problem in self.loader.skipped:
            if problem.place and problem.place.file == file and (name == "main" or f"def {name}" in problem.line):
                return problem
        return Problem("missing", f"{name} is not written yet in {file}.")


@functools.lru_cache(256)
def _compiled(text: str) -> list[CodeType]:
    """The steps of a call's text. The last gives its value."""
    with contextlib.suppress(SyntaxError):
        return [compile(text, "<check>", "eval")]
    *steps, last = ast.parse(text).body
    if not isinstance(last, ast.Expr):
        return [compile(text, "<check>", "exec")]
    return [compile(ast.Module(steps, []), "<check>", "exec"), compile(ast.Expression(last.value), "<check>", "eval")]


def _snapshot(value: Any) -> Any:
    if type(value) is list or type(value) is tuple:
        return type(value)([item[:] if type(item) in (list, bytearray) else item for item in value])
    return value
