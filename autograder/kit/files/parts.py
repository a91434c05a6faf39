"""Which file answers each part of an assignment."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from autograder.kit.files import code
from autograder.kit.files.cells import is_prose, marks_of, own_code
from autograder.kit.files.documents import Document
from autograder.kit.files.imports import Imports
from autograder.kit.files.index import AssignmentIndex, part_names
from autograder.kit.files.names import split, squeezed
from autograder.kit.files.text import bare
from autograder.kit.records.plan import PartPlan

GAME_NAMES = frozenset({"main", "game", "play", "run"})
Claim = tuple[int, ...]  # greater is stronger; empty for a file with no work on the part


class Claims:
    """Weighs the files of one submission."""

    def __init__(self, documents: Sequence[Document], index: AssignmentIndex, imports: Imports) -> None:
        self.documents, self.index, self.imports = documents, index, imports
        self.programs = [document for document in documents if document.form != "text"]
        self.game_code: Callable[[Document], list[str]] = cache(self._game_code)

    def workers(self, part: PartPlan) -> list[tuple[Claim, Document]]:
        """The files that hold work on a part, the best first."""
        weigh = {"function": self._function, "game": self._game, "text": self._text, "notebook": self._notebook}[
            part.kind
        ]
        claims = [(weigh(document, part), document) for document in self._candidates(part)]
        claims = [(claim, document) for claim, document in claims if claim]
        return sorted(claims, key=lambda pair: (pair[0], _preference(pair[1], part)), reverse=True)

    def fallback(self, part: PartPlan) -> Document | None:
        """The file for a part that nobody has plainly written: an untouched one earns 0, and is not unreadable."""

        def fit(document: Document) -> tuple[int, bool, bool]:
            rank = name_rank(document, part) * (part.kind != "notebook")
            has_stub = not code.defined(document.code).isdisjoint(part.functions)
            if part.kind == "game":
                free = document.key not in self.index.code_names and not self.index.is_foreign(document.code)
                return rank * (rank > 1), free and self._plays(document), free and has_stub
            return rank * (rank > 1 or part.kind == "text"), has_stub, False

        best = max(self._candidates(part), key=lambda each: (fit(each), _preference(each, part)), default=None)
        return best if best and any(fit(best)) else None

    def same_work(self, first: Document, second: Document, part: PartPlan) -> bool:
        def work(document: Document) -> list[str]:
            if part.kind == "text":
                return document.text.split()
            text = own_code(document, self.index)
            if part.kind == "function":  # trial calls make no difference
                statements = re.split(r"\n(?=[^\s)\]}#])", text)
                text = "\n".join(each for each in statements if not re.match(r"[\w.]+\(|with |if __name__", each))
            return [line.rstrip() for line in text.split("\n") if line.strip() and line.lstrip()[0] != "#"]

        return work(first) == work(second)

    def _candidates(self, part: PartPlan) -> Sequence[Document]:
        return self.documents if part.kind == "text" else self.programs

    def _function(self, document: Document, part: PartPlan) -> Claim:
        if not (written := code.written(document.code, part.functions)):
            return ()
        # A draft may be put away in triple quotes. Cells are read apart, since a quote left open ends with its cell.
        cells = (cell.text for cell in document.cells if cell.kind == "code" and code.written(cell.text, written))
        unquoted = {name for text in cells for name in code.written(bare(text), written)}
        return not is_prose(document, self.index), len(unquoted), len(written), name_rank(document, part)

    def _game(self, document: Document, part: PartPlan) -> Claim:
        """Any file may have a trial `main`, so a game is a program that asks questions and uses the other parts."""
        rank = name_rank(document, part)
        statements = self.game_code(document)
        has_main = bool(code.written(document.code, part.functions))
        if not has_main and not any(re.match(r"(?!def |class |import |from ).*[(:]", each) for each in statements):
            return ()
        reach = [line for each in self.imports.reach(document) for line in self.game_code(each)]
        uses = len(code.called("\n".join(reach)) & self.index.functions)
        named_for_another = not rank and document.key in self.index.code_names
        plays, builds = self._plays(document), uses >= min(2 + named_for_another, len(self.index.functions))
        if (plays and builds) or (rank > 1 and (plays or has_main)):
            asks_much = sum(statement.count("input(") for statement in statements) > 1
            return plays, builds, rank > 1, asks_much, not is_prose(document, self.index), rank
        return ()

    def _plays(self, document: Document) -> bool:
        reach = self.imports.reach(document)
        return any(re.search(r"\b(input|stdin)\b", line) for each in reach for line in self.game_code(each))

    def _game_code(self, document: Document) -> list[str]:
        """The student's own statements, apart from the required functions."""
        statements = code.blocks(own_code(document, self.index))
        return [each for each in statements if not code.defined(each.partition("\n")[0]) & self.index.functions]

    def _notebook(self, document: Document, part: PartPlan) -> Claim:
        """By the released cells that it holds, and else by its name. One that was worked on beats a clean copy."""
        likeness = {book.name: len(document.marks & marks_of(book)) for book in self.index.plan.notebooks}
        stems = {book.name: squeezed(book.name) for book in self.index.plan.notebooks}
        named = {
            name: (squeezed(split(document.name)[0]) == stem, document.key == stem) for name, stem in stems.items()
        }
        fit = {name: (likeness[name], *named[name]) for name in likeness}
        if not any(fit[part.name]) or fit[part.name] < max(fit.values()):
            return ()
        worked = any(cell.text.strip() not in self.index.plan.given for cell in document.cells if cell.text.strip())
        return document.form == "notebook", worked, *named[part.name]

    def _text(self, document: Document, part: PartPlan) -> Claim:
        books = self.index.plan.notebooks
        ids = {id for book in books if book.name == part.notebook for id in book.answer_ids}
        ids -= {id for book in books if book.name != part.notebook for id in book.answer_ids}
        rank = name_rank(document, part)
        own = [cell for cell in document.cells if cell.text.strip() and cell.text.strip() not in self.index.plan.given]
        if any(cell.id in ids for cell in own) or (rank and any(cell.id not in self.index.marks for cell in own)):
            return (rank,)
        return ()


def are_equal(first: Claim, second: Claim, part: PartPlan) -> bool:
    """Two whole games are rivals even if one has the better name, since `main.py` is a good name too."""
    return first == second or (part.kind == "game" and all(first[:-1] + second[:-1]))


def name_rank(document: Document, part: PartPlan) -> int:
    """4 if named for the part, 3 for its notebook, 2 as games often are, 1 if the name holds the part's, else 0."""
    own, notebook = part_names(part), squeezed(part.notebook)
    if document.key in own:
        return 4
    if document.key == notebook:
        return 3
    if part.kind == "game" and document.key in GAME_NAMES:
        return 2
    return int(any(name in document.key for name in (*own, notebook)))


def _preference(document: Document, part: PartPlan) -> tuple[bool, int, float, str]:
    """Between equal claims: the exact name, then the file nearer the top, then the newer."""
    exact = split(document.name)[0] in (part.name, part.notebook, *part.functions)
    return exact, -len(document.folders), document.modified, document.path
