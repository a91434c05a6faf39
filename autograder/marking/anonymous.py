"""Takes a student's name out of what a marker sees of their work."""

import re
from collections.abc import Iterable
from functools import partial

from autograder.gradebook.roster import Work
from autograder.kit.records.source import SourceFile

HIDDEN = "[hidden]"
HEADER_LINE = re.compile(r"(?im)^([\W_]*(?:name|e-?mail)[*_]*:[*_ \t]*)(\S.*)$")
EMAIL = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
SHORTEST_NUMBER = 4  # digits; a shorter id would hide the numbers in an answer


class NameHider:
    def __init__(self, work: Work, files: Iterable[SourceFile]) -> None:
        texts = (cell.text for file in files for cell in file.cells)
        in_headers = [found[2].strip("*_ \t") for text in texts for found in HEADER_LINE.finditer(text)]
        author, people = work.author, work.people
        names = {author.student, author.name, author.lms_id, *(each.name for each in people), *in_headers}
        names |= {key for each in people for key in (each.id, *(key for _, key in each.ids))}
        telling = [name for name in names if len(name) >= (SHORTEST_NUMBER if name.isdigit() else 2)]
        self.in_text = partial(_pattern(telling).sub, HIDDEN)
        # In code, a single word may as well be a variable.
        self._in_statements = partial(_pattern(name for name in telling if " " in name).sub, HIDDEN)

    def in_code(self, code: str) -> str:
        lines = (line.partition("#") for line in code.split("\n"))
        return "\n".join(self._in_statements(statement) + sign + self.in_text(rest) for statement, sign, rest in lines)


def _pattern(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(names, key=len, reverse=True)
    spellings = (r"[\W_]{0,2}".join(map(re.escape, name.split())) for name in longest_first)
    return re.compile(rf"(?<![^\W_])(?:{'|'.join([EMAIL, *spellings])})(?![^\W_])", re.IGNORECASE)
