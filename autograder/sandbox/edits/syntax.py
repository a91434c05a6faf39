"""Changes to one line that let Python read a statement which it refuses."""

import difflib
import itertools
import keyword
import re
import unicodedata
import warnings
from collections.abc import Iterator

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.syntax_errors import UNREADABLE, Broken, broken_blocks

MOST_FIXES = 12  # for one error
MOST_PARSED = 1_500_000  # characters, for one error
TOKEN = re.compile(r"\w+|[=!<>+\-*/]=|\S")
CODE_AND_COMMENT = re.compile(r"""((?:"[^"]*+"|'[^']*+'|[^#])*+)(.*)""")
REWRITES = (
    (r"\s*[;,.]?$", ":"),
    (r"(?<![=!<>])=(?!=)", "=="),
    (r"===", "=="),
    (r"==", "="),
    (r"=([<>!])|([<>!]) =", r"\1\2="),
    (r"<>|~=|!==", "!="),
    (r"\belse ?if\b|\belse\b(?!\s*:)", "elif"),
    (r"\belif\s*:|\belse\b.+:", "else:"),
    (r"&&", " and "),
    (r"\|\|", " or "),
    (r"!(?!=)", " not "),
    (r"([+-])\1;?$", r" \1= 1"),
    (r"\bprint +(.+)", r"print(\1)"),
    (r"\b(def \w+)\s*:", r"\1():"),
    (r"^(\s*)(\w+\(.*\):)", r"\1def \2"),
    (r"[“”](.*?)[“”]", r'"\1"'),
    (r"[‘’](.*?)[‘’]", r"'\1'"),
    (r"'(.*'.*)'", r'"\1"'),
)


def syntax_fixes(text: str) -> Iterator[tuple[int, str]]:
    """Line numbers with their new text, the likeliest first. For a statement with several errors, mends the first."""
    lines = text.split("\n")
    for broken in broken_blocks(text) or _misplaced(text):
        start, stop = broken.lines.start, broken.lines.stop
        changes = itertools.islice(_changes(lines, broken), MOST_PARSED // (500 + len("".join(lines[start:stop]))))
        fixes, steps, named = [], [], broken.error.lineno or 0
        for index, new in changes:
            error = _error_in("\n".join([*lines[start:index], new, *lines[index + 1 : stop]]))
            if error is None:
                fixes.append((index + 1, new))
            elif isinstance(error, SyntaxError) and start + (error.lineno or 0) > max(index + 1, named):
                steps.append((isinstance(error, IndentationError), index + 1, new))
            if len(fixes) == MOST_FIXES:
                break
        # An indentation error further on is more often made by the change than uncovered by it.
        yield from fixes or [step[1:] for step in sorted(steps, key=lambda step: step[0])[:1]]


def _error_in(text: str) -> BaseException | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(parse_cell(text)[0], "", "exec", dont_inherit=True)
    except UNREADABLE as error:
        return error
    return None


def _misplaced(text: str) -> list[Broken]:
    """Such as a `break` outside its loop, which parses but does not compile."""
    error = _error_in(text)
    return [Broken(range(text.count("\n") + 1), error)] if isinstance(error, SyntaxError) else []


def _changes(lines: list[str], broken: Broken) -> Iterator[tuple[int, str]]:
    """On the line that Python names, and those around it: it often notices a mistake one line late."""
    named = (broken.error.lineno or 1) - 1
    filled = [n for n in broken.lines if lines[n].strip() and lines[n].lstrip()[0] != "#" and len(lines[n]) < 500]
    near = sorted(filled, key=lambda n: abs(n - named + 0.25))[:4]
    margins = sorted({lines[n].removesuffix(lines[n].lstrip()) for n in filled})
    margins = [*margins, max(margins, key=len, default="") + "    "]
    ways = [_rewritten, _punctuated, lambda code: (margin + code.lstrip() for margin in margins)]
    if isinstance(broken.error, IndentationError) or "outside" in broken.error.msg:
        ways.reverse()
    seen = set()
    for index, way in itertools.product(near, ways):
        code, comment = CODE_AND_COMMENT.findall(lines[index])[0]
        for new in way(code.rstrip()):
            if new != code.rstrip() and (index, new) not in seen:
                seen.add((index, new))
                yield index, f"{new}  {comment}".rstrip()


def _rewritten(code: str) -> Iterator[str]:
    for pattern, replacement in REWRITES:
        for match in re.finditer(pattern, code):
            yield code[: match.start()] + match.expand(replacement) + code[match.end() :]
        yield re.sub(pattern, replacement, code)
    for word in re.finditer(r"\w+", code):
        for meant in difflib.get_close_matches(word[0].lower(), keyword.kwlist, 2):
            yield code[: word.start()] + meant + code[word.end() :]
    yield "".join(c for c in code.replace("\xa0", " ") if unicodedata.category(c) != "Cf")


def _punctuated(code: str) -> Iterator[str]:
    """One mark added, dropped or changed. From the right, where most are forgotten."""
    tokens = [*TOKEN.finditer(code)][::-1]
    marks = [token for token in tokens if not token[0].isalnum()]
    for mark in (")", "]", "}", '"', "'", ",", " +", ":", "(", "["):
        yield from (code[: token.end()] + mark + code[token.end() :] for token in tokens)
        if mark == "'":
            yield from (code[: token.start()] + code[token.end() :] for token in marks)
    for token, mark in itertools.product(marks, ")]}\"',:"):
        yield code[: token.start()] + mark + code[token.end() :]
