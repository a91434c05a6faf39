"""Finds the required functions and the keys that a program spells in its own way throughout, and respells them."""

import ast
import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from autograder.kit.records.source import Place
from autograder.sandbox.edits.candidates import Candidates, Rewrite
from autograder.sandbox.edits.kinds.nodes import alike

SPELLING = "a name or key that is spelt otherwise than in the assignment"
ALIKE = 0.7
Span = tuple[int, int, int, str]  # a line's number, the bytes of it to replace, and the new text


def respelt(candidates: Candidates) -> list[Rewrite]:
    """Each cell that changes, with its lines where they were."""
    program = candidates.program
    nodes = [node for top in candidates.tops.values() for node in ast.walk(top)]
    names, keys = _names(candidates), _keys(nodes, "\n".join(program.plan.given))
    spans: dict[Place, list[Span]] = {}
    for at, top in candidates.tops.items():
        lines = program.texts[at[:2]].split("\n")
        spans.setdefault(at._replace(line=1), []).extend(_spans(top, lines, names, keys))
    return [Rewrite(SPELLING, at, _replaced(program.texts[at[:2]], found)) for at, found in spans.items() if found]


def _names(candidates: Candidates) -> dict[str, str]:
    """The student's name for each required function that they have under another."""
    required = candidates.program.plan.functions
    own = [top.name for top in candidates.tops.values() if isinstance(top, ast.FunctionDef)]
    return _pairs([name for name in own if name not in required], [n for n in candidates.unwritten if n in required])


def _keys(nodes: Sequence[ast.AST], released: str) -> dict[str, str]:
    """The student's key for each that the notebooks show in a dict, and that their code never spells that way."""
    examples = [re.findall(r"""["'](\w+)["']:""", inside) for inside in re.findall(r"\{([^{}]*)\}", released)]
    shown = [*dict.fromkeys(key for keys in examples for key in keys)]
    missing = [key for key in shown if key not in _strings(nodes)]
    dicts = [_strings(node.keys) for node in nodes if isinstance(node, ast.Dict)]
    looked_up = _strings([node.slice for node in nodes if isinstance(node, ast.Subscript)])
    own = [key for key in dict.fromkeys([*looked_up, *(key for keys in dicts for key in keys)]) if key not in shown]
    found = _pairs(own, missing)
    # A key may be another word altogether. Then it is known by its place among the right ones.
    for keys, example in itertools.product(dicts, examples):
        theirs = {found.get(key, key) for key in keys}
        odd, left = [*theirs.difference(example)], [*set(example) - theirs]
        if len(odd) == len(left) == 1 < len(keys) and odd[0] in own and left[0] in missing:
            return found | {odd[0]: left[0]}
    return found


def _strings(nodes: Sequence[ast.AST | None]) -> list[str]:
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _pairs(own: Collection[str], wanted: Collection[str]) -> dict[str, str]:
    """Those that are each other's closest match."""
    own_by_letters, wanted_by_letters = ({_letters(word): word for word in words} for words in (own, wanted))
    found = {}
    for letters, word in wanted_by_letters.items():
        if (match := _closest(letters, own_by_letters)) and _closest(match, wanted_by_letters) == letters:
            found[own_by_letters[match]] = word
    return found


def _letters(word: str) -> str:
    return word.lower().replace("_", "")


def _closest(word: str, known: Collection[str]) -> str:
    return word if word in known else next(iter(alike(word, known, ALIKE)), "")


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
