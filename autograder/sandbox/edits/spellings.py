"""Guesses at the required functions and the keys that a program spells in its own way throughout, and respells them."""

import ast
import difflib
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from autograder.kit.records.source import Place, writes_function
from autograder.sandbox.edits.candidates import Candidates, Rewrite

SPELLING = "a name or key that is spelt otherwise than in the assignment"
ALIKE = 0.7
MOST_GUESSES = 6  # for one function, or for the keys
MOST_KEYS = 5  # in a dict whose keys are tried in every order
Span = tuple[int, int, int, str]  # a line's number, the bytes of it to replace, and the new text
Words = dict[str, str]  # the assignment's word for each of the student's


class Guesses(NamedTuple):
    names: Words  # that are plainly the same
    keys: list[Words]  # the likeliest first
    stand_ins: dict[str, list[str]]  # for each function that is still missing, the student's that might do its job


def guesses(candidates: Candidates) -> Guesses:
    program, required = candidates.program, candidates.program.plan.functions
    released = "\n".join(program.plan.given)
    functions = [top for top in candidates.tops.values() if isinstance(top, ast.FunctionDef)]
    missing = [name for name in required if not any(writes_function(text, name) for text in program.texts.values())]
    spare = [*dict.fromkeys(each.name for each in functions if not _parameters(each.name, released))]
    names = _pairs([name for name in spare if name not in required], missing)
    stand_ins = {}
    for wanted in (name for name in missing if name not in names.values()):
        fitting = (name for name in spare if name not in (*names, *required) and _fits(name, wanted, candidates))
        stand_ins[wanted] = sorted(fitting, key=lambda name: -_likeness(name, wanted))[:MOST_GUESSES]
    return Guesses(names, _keys(candidates, functions, released), stand_ins)


def respelt(candidates: Candidates, names: Words, keys: Words) -> list[Rewrite]:
    """Each cell that changes, with its lines where they were."""
    texts = candidates.program.texts
    spans: dict[Place, list[Span]] = {}
    for at, top in candidates.tops.items():
        spans.setdefault(at._replace(line=1), []).extend(_spans(top, texts[at[:2]].split("\n"), names, keys))
    return [Rewrite(SPELLING, at, _replaced(texts[at[:2]], found)) for at, found in spans.items() if found]


def _parameters(function: str, released: str) -> list[str]:
    """The text between the brackets of each `def` that the notebooks have for it."""
    return re.findall(rf"(?m)^def {re.escape(function)}\((.*)\)", released)


def _fits(own: str, wanted: str, candidates: Candidates) -> bool:
    """Does it take as many arguments as the released stub, if there is one?"""
    stubs = _parameters(wanted, "\n".join(candidates.program.plan.given))
    return not stubs or len(candidates.parameters[own]) == len([each for each in stubs[0].split(",") if each])


def _keys(candidates: Candidates, functions: Sequence[ast.FunctionDef], released: str) -> list[Words]:
    """There are none unless the notebooks show a key in a dict, and the student's functions never spell it that way."""
    examples = [re.findall(r"""["'](\w+)["']:""", inside) for inside in re.findall(r"\{([^{}]*)\}", released)]
    shown = [*dict.fromkeys(key for keys in examples for key in keys)]
    used = _strings(node for function in functions for node in ast.walk(function))
    missing = [key for key in shown if key not in used]
    nodes = [node for top in candidates.tops.values() for node in ast.walk(top)]
    dicts = [_strings(node.keys) for node in nodes if isinstance(node, ast.Dict)]
    looked_up = _strings(node.slice for node in nodes if isinstance(node, ast.Subscript))
    own = [key for key in dict.fromkeys(itertools.chain(looked_up, *dicts)) if key not in shown]
    found = [_pairs(own, missing)]
    # A key may be another word altogether, or the assignment's word for something else.
    for keys, example in itertools.product(dicts, examples):
        differs = {*example} & {*missing} and {*keys} != {*example}
        if differs and 1 < len(keys) == len(example) <= MOST_KEYS and _pairs(keys, example):
            found = [*_matchings(keys, example), *found]
            break
    return [words for words in found[:MOST_GUESSES] if words]


def _matchings(own: Sequence[str], wanted: Sequence[str]) -> Iterator[Words]:
    def alike(order: Sequence[str]) -> int:
        return sum(_likeness(key, other) >= ALIKE for key, other in zip(own, order, strict=True))

    for order in sorted(itertools.permutations(wanted), key=lambda order: -alike(order)):
        yield {key: other for key, other in zip(own, order, strict=True) if key != other}


def _strings(nodes: Iterable[ast.AST | None]) -> list[str]:
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _pairs(own: Sequence[str], wanted: Sequence[str]) -> Words:
    """Those that are alike, the closest first."""
    found: Words = {}
    for word, other in sorted(itertools.product(own, wanted), key=lambda pair: -_likeness(*pair)):
        if _likeness(word, other) >= ALIKE and word not in found and other not in found.values():
            found[word] = other
    return found


def _likeness(one: str, other: str) -> float:
    """From 0 to 1. Case and underscores make no difference."""
    first, second = (word.lower().replace("_", "") for word in (one, other))
    return difflib.SequenceMatcher(None, first, second).ratio()


def _spans(top: ast.stmt, lines: list[str], names: Mapping[str, str], keys: Mapping[str, str]) -> Iterator[Span]:
    # A file may be named after its function. It keeps that name, so `import init_deck` and `init_deck.` stay.
    modules = {node.value for node in ast.walk(top) if isinstance(node, ast.Attribute)}
    modules_imported = {alias for node in ast.walk(top) if isinstance(node, ast.Import) for alias in node.names}
    for node in (node for node in ast.walk(top) if node not in modules and node not in modules_imported):
        match node:
            case ast.Name(old) | ast.FunctionDef(old) | ast.alias(old) if old in names:
                yield from _span(lines, node.lineno, node.col_offset, old, names[old])
            case ast.Attribute(_, old) if old in names:
                start = (node.end_col_offset or 0) - len(old.encode())
                yield from _span(lines, node.end_lineno or 0, start, old, names[old])
            case ast.Constant(str(old)) if old in keys:
                yield from _span(lines, node.lineno, node.col_offset, old, keys[old], quoted=True)


def _span(lines: list[str], line: int, start: int, old: str, new: str, quoted: bool = False) -> Iterator[Span]:
    """Where `old` first stands, from that byte on."""
    pattern = rf"""(?<=["']){re.escape(old)}(?=["'])""" if quoted else rf"\b{re.escape(old)}\b"
    if match := re.compile(pattern.encode()).search(lines[line - 1].encode(errors="replace"), start):
        yield line, match.start(), match.end(), new


def _replaced(text: str, spans: Sequence[Span]) -> str:
    lines = [line.encode(errors="replace") for line in text.split("\n")]
    for line, start, stop, new in sorted(set(spans), reverse=True):
        lines[line - 1] = lines[line - 1][:start] + new.encode() + lines[line - 1][stop:]
    return b"\n".join(lines).decode()
