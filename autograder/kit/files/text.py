"""Line endings, names that are safe to show, and the characters that a person can't see."""

import re
import unicodedata
from collections.abc import Iterable

SURROGATE = re.compile("[\ud800-\udfff]")
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\xa0\xad\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ufeff]"
)
STRING_OR_COMMENT = re.compile(
    r"""#[^\n]*|("{3}|'{3})(?:\\.|(?!\1).)*+\1?|(["'])(?:\\.|(?!\2)[^\n])*+\2?""",
    re.DOTALL,
)


def unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def printable(name: str) -> str:
    """A name that is safe to show and to store, and spelled the same on every system."""
    return unicodedata.normalize("NFC", UNPRINTABLE.sub("\ufffd", name))


def bare(code: str) -> str:
    """Code with its strings emptied and its comments gone, on the same lines."""
    return STRING_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else '""' + "\n" * found[0].count("\n"), code)


def strings_in(code: str) -> str:
    return "\n".join(found[0] for found in STRING_OR_COMMENT.finditer(code) if found[0][0] != "#")


def first_invisible(code: str) -> tuple[int, str] | None:
    """The line and name of the first invisible character that Python would refuse."""
    if not INVISIBLE.search(code):
        return None
    text = code if "\0" in code else bare(code)  # Python takes a NUL nowhere, not even in a comment
    found = re.search("\0", text) or INVISIBLE.search(text)
    if not found:
        return None
    name = unicodedata.name(found[0], "control character").lower()
    return text.count("\n", 0, found.start()) + 1, f"U+{ord(found[0]):04X}, {name}"


def listed(names: Iterable[str], most: int = 6) -> str:
    """Names for a sentence: "a, b and c"."""
    shown = list(dict.fromkeys(names))
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
