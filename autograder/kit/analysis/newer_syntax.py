"""Reads the syntax of Python 3.12 to 3.14 on an older Python, so that the same work gets the same mark on each."""

import ast
import re
import sys

# A line that Python rejects, and what stands for it. Annotations are never evaluated, so type parameters can go.
NEWER_LINES = (
    (r"type\s+(\w+)\s*(?:\[.*?\])?\s*=(.*)", r"\1 =\2"),
    (r"((?:async\s+)?def\s+\w+|class\s+\w+)\s*\[.+?\]\s*([(:].*)", r"\1\2"),
    (r"(except\*?)\s+([\w.]+(?:\s*,\s*[\w.]+)+)\s*:(.*)", r"\1 (\2):\3"),
)
TOKEN = re.compile(r"""#.*|(?:\b([A-Za-z]{1,2}))?("{3}|'{3}|["'])|!=|[][(){}!:]""")
FIELD = "__field{}__"


def parse(python: str) -> ast.Module:
    """Raises SyntaxError."""
    try:
        return ast.parse(python)
    except SyntaxError as error:
        if sys.version_info >= (3, 14):
            raise
        try:
            plain = (scanner := _Scanner(python)).code()
        except (IndexError, SyntaxError):
            raise error from None
    tree = ast.parse(plain)
    for node in ast.walk(tree):
        if isinstance(node, ast.FormattedValue) and (field := scanner.fields.pop(getattr(node.value, "id", ""), None)):
            for inner in ast.walk(field):
                ast.copy_location(inner, node)
            node.value = field
    return tree


class _Scanner:
    """Rewrites code with a name in each field of each f-string, line for line. Raises IndexError if one never ends."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.fields: dict[str, ast.expr] = {}

    def code(self, in_field: bool = False) -> str:
        """Up to the end of the text, or of a field's expression."""
        pieces, depth = [], 0
        while token := TOKEN.search(self.text, self.at):
            pieces.append(self.text[self.at : token.start()])
            if in_field and not depth and token[0] in ("}", "!", ":"):
                self.at = token.start()
                return "".join(pieces)
            self.at, depth = token.end(), depth + (token[0] in "([{") - (token[0] in ")]}")
            pieces.append(self._string(token) if token[2] else token[0])
        if in_field:
            raise IndexError
        return "".join(pieces) + self.text[self.at :]

    def _string(self, opening: re.Match[str]) -> str:
        prefix, quote = (opening[1] or "").lower(), opening[2]
        is_template = prefix in ("t", "rt", "tr")
        literal = opening[0] + self._content(quote, is_template or prefix in ("f", "rf", "fr")) + quote
        self.at += len(quote)
        literal = '__needs__("Python 3.14, for its t-strings")' if is_template else literal
        return literal + " \\\n" * (self.text.count("\n", opening.start(), self.at) - literal.count("\n"))

    def _content(self, end: str, has_fields: bool) -> str:
        """Of a string, or of a field's format."""
        pieces = []
        while not self.text.startswith(end, self.at):
            piece = self.text[self.at]
            if piece == "\n" and len(end) == 1:
                raise IndexError
            if escape := re.compile(r"\\N\{[\w -]+\}|\\[^{}]|\{\{").match(self.text, self.at):
                piece = escape[0]
            self.at += len(piece)
            pieces.append(self._field() if has_fields and piece == "{" else piece)
        return "".join(pieces)

    def _field(self) -> str:
        start = self.at
        self.code(in_field=True)
        written = self.text[start : self.at]
        expression, rest = written.rstrip().removesuffix("="), self._content("}", has_fields=True)
        self.at += 1
        (statement,) = parse(f"({expression}\n)").body
        if not expression.strip() or not isinstance(statement, ast.Expr):
            raise IndexError
        if written.rstrip().endswith("="):
            return self._named(ast.Constant(written)) + self._named(statement.value, rest or "!r")
        return self._named(statement.value, rest)

    def _named(self, expression: ast.expr, rest: str = "") -> str:
        self.fields[name := FIELD.format(len(self.fields))] = expression
        return f"{{{name}{rest}}}"
