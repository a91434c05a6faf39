"""Patches named functions inside a student's program, where they are defined, so that one-file programs work too.

- A *stacked* function runs, and the test then overwrites the list that it changed or returned.
- A *fed* function does not run, and returns the test's next value. It may also be one of `random`'s.
- A *watched* function runs as it is, and its name is noted.
- A *fallback* is the reference's function, run elsewhere. If it returns a list, the request's `lists` can have it also
  change its first argument ("in place"), or have the student's own function run after all ("own").
  It may also be a class or one method, which work on the attributes of the student's objects, or a script's variables.
"""

import builtins
import copy
import functools
import marshal
import random
import re
from collections.abc import Callable, Iterable, KeysView
from typing import Any

from autograder.kit.execute.console import Attribute
from autograder.kit.execute.known_results import KnownResults
from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.members import ALL_MEMBERS, Member, methods_of, stand_in
from autograder.kit.execute.print_guard import PrintGuard
from autograder.kit.records.heap import Heap
from autograder.kit.records.messages import Answerer, FallbackResult, Problem, Question, Request
from autograder.kit.records.values import decode_value, encode_value

AnyFunction = Callable[..., Any]


class Patches:
    def __init__(
        self, request: Request, ask: Answerer, limiter: LoopLimiter, known: KnownResults[FallbackResult] | None = None
    ) -> None:
        self.ask, self.limiter, self.known = ask, limiter, known
        self.print_errors: dict[Problem, None] = {}
        self.prints = PrintGuard(limiter, self.print_errors.setdefault if request.past_prints else None)
        self.stack, self.feed, self.fallback, self.lists = request.stack, request.feed, request.fallback, request.lists
        self.scripts = [name for name in self.fallback if name in limiter.program.plan.scripts]
        self.names = {*self.stack, *self.feed, *self.fallback, *request.watch} - {*self.scripts}
        self.classes: dict[str, type] = {}  # the program's own, by name
        self.used: set[str] = set()
        self.made: set[AnyFunction] = set()
        self.stacking = False
        self.seed = 0  # for the reference's next call, as in a Question

    def apply(self, name: str, function: Any) -> Any:
        """The version of the student's function or class to use."""
        if hasattr(function, "unwritten") and any(each.startswith(f"{name}.") for each in self.fallback):
            function = self.classes.get(name) or type(name, (), {})  # for the reference's methods to go in
        if isinstance(function, type) and name not in self.feed:
            if self.classes.get(name) is not function:
                self.classes[name] = self._with_reference_members(name, function)
            return self.classes[name]
        if name not in self.names or not callable(function) or function in self.made:
            return function
        patched = function
        if name in self.feed:
            patched = self._fed(name)
        if name in self.fallback:
            patched = self._reference_fallback(name, function)
        if name in self.stack:
            patched = self._stacked(name, patched)

        def either(*arguments: Any, **keywords: Any) -> Any:
            """A trial call in a file that is loading must not use up the test's values or answers."""
            if self.limiter.loading:
                return function(*arguments, **keywords)
            self.used.add(name)
            return patched(*arguments, **keywords)

        self.made.add(either)
        return either

    def heap(self) -> Heap:
        return Heap(lambda kind: self.classes.get(kind.__name__) is kind, self._class_named)

    def variables_of(self, script: str) -> dict[str, Any]:
        """Those that the reference's script sets."""
        return dict(self._ask_reference(script))

    def attributes(self) -> list[Attribute]:
        names = [name.removeprefix("random.") for name in self.names if name.startswith("random.")]
        return [(random, name, self.apply(f"random.{name}", getattr(random, name))) for name in names]

    def _fed(self, name: str) -> AnyFunction:
        def fed(*_: object, **__: object) -> Any:
            values = self.ask(Question("feed", name))
            if not values:
                self.limiter.stop("feed", name)
            return values[0]

        return fed

    def _stacked(self, name: str, function: AnyFunction) -> AnyFunction:
        def stacked(*arguments: Any, **keywords: Any) -> Any:
            if self.stacking or self.limiter.loading:
                return function(*arguments, **keywords)
            lists = [(item, item[:]) for item in (*arguments, *keywords.values()) if isinstance(item, list)]
            self.stacking = True
            try:
                result = function(*arguments, **keywords)
            finally:
                self.stacking = False
            targets = [item for item, before in lists if item and item != before]
            is_array = type(result).__module__ == "numpy" and getattr(result, "ndim", 0) == 1
            if isinstance(result, list) or is_array:
                targets.append(result)
            if name == "random.shuffle":  # it may be shuffling anything, such as positions or compliments
                targets = [target for target in targets if isinstance(target[0], dict)]
            if targets and (content := self.ask(Question("stack", name, len(targets[-1])))):
                content = [item.copy() if type(item) is dict else item for item in content]  # tests may share theirs
                for target in targets:
                    target[:] = _own_items(content, target)
            return result

        return stacked

    def _reference_fallback(self, name: str, own: AnyFunction) -> AnyFunction:
        keeps_own = False
        parameters = getattr(getattr(own, "__code__", None), "co_varnames", ())

        def fallback(*arguments: Any, **keywords: Any) -> Any:
            nonlocal keeps_own
            if keeps_own:
                return own(*arguments, **keywords)
            in_order = {key: keywords[key] for key in parameters if key in keywords} | keywords
            result = self._ask_reference(name, arguments, in_order)
            lists = [item for item in (result if isinstance(result, tuple) else [result]) if isinstance(item, list)]
            if lists and self.lists == "own":
                keeps_own = True
                return own(*arguments, **keywords)
            if lists and self.lists == "in place" and arguments and isinstance(arguments[0], list):
                arguments[0][:] = lists[-1]  # the program may count on that, though the reference never does it
            return result

        return fallback

    def _class_named(self, name: str) -> type | None:
        """One that the student has not written is made when the reference first returns an object of it."""
        if name not in self.classes and name in self.fallback:
            self.apply(name, type(name, (), {}))
        return self.classes.get(name)

    def _with_reference_members(self, name: str, own: type) -> type:
        """A whole class keeps only the further methods that the student gave it."""
        chosen = [each.partition(".")[2] for each in self.fallback if each.startswith(f"{name}.")]
        if name not in self.fallback and not chosen:
            return own
        members = self._ask_reference(f"{name}.{ALL_MEMBERS}")
        if name in self.fallback:
            own, chosen = type(name, own.__bases__, {"__module__": own.__module__, **methods_of(own)}), [*members]
        for member in (each for each in chosen if each in members):
            setattr(own, member, stand_in(Member(*members[member]), self._reference_method(f"{name}.{member}")))
        return own

    def _reference_method(self, name: str) -> AnyFunction:
        return lambda *arguments, **keywords: self._ask_reference(name, arguments, keywords)

    def _ask_reference(self, name: str, values: tuple[Any, ...] = (), keywords: dict[str, Any] | None = None) -> Any:
        """Prints, changes its arguments, returns and raises as the reference's function did."""
        heap = self.heap()
        result = self._result_of(name, heap.flatten((values, (*(keywords or {}).items(),))))
        self.seed += result.depends_on != "arguments"
        if result.printed:
            print(end=result.printed)
        if result.prompted:
            self.limiter.answered()
        if result.problem is None:
            return heap.unpack(decode_value(result.value))
        kind, detail = result.problem
        if kind != "raised":
            self.limiter.stop(kind if kind in ("input", "feed") else "slow", detail)
        error, _, message = detail.partition(": ")
        raise (self.classes.get(error) or getattr(builtins, error, RuntimeError))(message)

    def _result_of(self, name: str, arguments: list[Any]) -> FallbackResult:
        if self.known is None:
            return self._asked(name, arguments)
        fingerprint = _fingerprint(arguments)
        call = name, fingerprint, self.feed
        if self.limiter.problem or not (result := self.known.get(call, self.seed)):
            result = self._asked(name, arguments)
            if result.depends_on == "state":
                self.known.clear()
            size = len(fingerprint) + len(result.value) + len(result.printed)
            self.known.add(call, self.seed, result, result.depends_on, size)
        return result

    def _asked(self, name: str, arguments: list[Any]) -> FallbackResult:
        result: FallbackResult = self.ask(Question("fallback", name, arguments=encode_value(arguments), seed=self.seed))
        return result


def _fingerprint(arguments: list[Any]) -> bytes | str:
    """Equal only for equal arguments. It is ten times as quick to make as their encoding, which may not be needed."""
    try:
        return marshal.dumps(arguments, 2)  # version 2 ignores object identity
    except ValueError:
        return encode_value(arguments)


def _own_items(stacked: list[Any], own: Any) -> list[Any]:
    """The stacked cards in the student's own form, which their program may count on: a tuple, say, or more keys.

    If theirs cannot be told apart by the test's values, their list stays as it is.
    """
    if not (len(own) and isinstance(stacked[0], dict)) or (type(own[0]) is dict and own[0].keys() == stacked[0].keys()):
        return stacked
    keys = stacked[0].keys()
    theirs = {_words(item, keys): item for item in own}
    wanted = [_words(item, keys) for item in stacked]
    nearest = {words: words if words in theirs else _most_alike(words, theirs) for words in {*wanted}}
    if len({*nearest.values()}) < len(nearest):
        return list(own)
    return [copy.copy(theirs[nearest[words]]) for words in wanted]


def _most_alike(words: frozenset[str], others: Iterable[frozenset[str]]) -> frozenset[str]:
    return max(others, key=lambda other: len(words & other))


def _words(item: Any, keys: KeysView[Any]) -> frozenset[str]:
    """Those in its values. Where it has the test's own keys, no others count."""
    fields = item if isinstance(item, dict) else getattr(item, "__dict__", {})
    values = [fields[key] for key in keys] if keys <= fields.keys() else [*fields.values()]
    return _words_in(repr(values or item))


@functools.lru_cache(1000)  # every round has the same cards
def _words_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower()))
