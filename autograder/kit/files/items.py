"""Which file answers each item of an assignment."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache, partial
from typing import NamedTuple

from autograder.kit.files import code
from autograder.kit.files.cells import is_prose, marks_of, own_code
from autograder.kit.files.documents import Document
from autograder.kit.files.imports import Imports
from autograder.kit.files.index import AssignmentIndex, item_names
from autograder.kit.files.names import split, squeezed
from autograder.kit.files.text import bare
from autograder.kit.records.plan import ItemPlan

GAME_NAMES = frozenset({"main", "game", "play", "run"})


class NameRank(IntEnum):
    """How well a file's name suits an item."""

    NONE = 0
    HOLDS_ITS_NAME = 1
    AS_GAMES_ARE = 2
    AS_ITS_NOTEBOOK = 3
    AS_THE_ITEM = 4


# Claims compare field by field: the greater is the stronger, and an earlier field outweighs all the later ones.
Claim = tuple[int, ...]


class FunctionClaim(NamedTuple):
    is_program: bool  # not a manual that quotes it
    unquoted: int  # how many of the item's functions it writes, outside strings
    written: int
    name: NameRank


class GameClaim(NamedTuple):
    asks: bool
    uses_items: bool
    is_named: bool
    asks_much: bool
    is_program: bool
    name: NameRank

    @property
    def is_whole(self) -> bool:
        return self.asks and self.uses_items and self.is_named and self.asks_much and self.is_program


class NotebookClaim(NamedTuple):
    is_notebook: bool
    is_worked_on: bool
    has_exact_name: bool
    has_name: bool  # perhaps with a copy's marks


class ScriptClaim(NamedTuple):
    is_its_own_file: bool
    is_worked_on: bool
    is_notebook: bool
    name: NameRank


class TextClaim(NamedTuple):
    name: NameRank


class FallbackClaim(NamedTuple):
    name: NameRank
    plays: bool
    has_stub: bool


class Preference(NamedTuple):
    """Between equal claims."""

    has_exact_name: bool
    height: int  # nearer the top is greater
    modified: float
    path: str


class Claims:
    """Weighs the files of one submission."""

    def __init__(self, documents: Sequence[Document], index: AssignmentIndex, imports: Imports) -> None:
        self.documents, self.index, self.imports = documents, index, imports
        self.programs = [document for document in documents if document.form != "text"]
        self.game_code: Callable[[Document], list[str]] = cache(partial(_game_code, index))

    def workers(self, item: ItemPlan) -> list[tuple[Claim, Document]]:
        """The files that hold work on an item, the best first."""
        scales: dict[str, Callable[[Document, ItemPlan], Claim | None]] = {
            "function": self._function,
            "script": self._script,
            "game": self._game,
            "text": self._text,
            "notebook": self._notebook,
        }
        weigh = scales[item.kind]
        claims = [(claim, document) for document in self._candidates(item) if (claim := weigh(document, item))]
        if item.answers and not claims:  # what it asks for is unwritten or misspelt, but its notebook may be there
            claims = [(claim, document) for document in self.programs if (claim := self._notebook(document, item))]
        return sorted(claims, key=lambda pair: (pair[0], _preference(pair[1], item)), reverse=True)

    def fallback(self, item: ItemPlan) -> Document | None:
        """The file for an item that nobody has plainly written: an untouched one earns 0, and is not unreadable."""
        claims = {document: self._fallback(document, item) for document in self._candidates(item)}
        fitting = [document for document, claim in claims.items() if any(claim)]
        return max(fitting, key=lambda each: (claims[each], _preference(each, item)), default=None)

    def same_work(self, first: Document, second: Document, item: ItemPlan) -> bool:
        def work(document: Document) -> list[str]:
            if item.kind == "text":
                return document.text.split()
            text = own_code(document, self.index)
            if item.kind == "function":  # trial calls make no difference
                statements = re.split(r"\n(?=[^\s)\]}#])", text)
                text = "\n".join(each for each in statements if not re.match(r"[\w.]+\(|with |if __name__", each))
            return [line.rstrip() for line in text.split("\n") if line.strip() and line.lstrip()[0] != "#"]

        return work(first) == work(second)

    def _candidates(self, item: ItemPlan) -> Sequence[Document]:
        return self.documents if item.kind == "text" else self.programs

    def _fallback(self, document: Document, item: ItemPlan) -> FallbackClaim:
        rank = name_rank(document, item)
        if item.kind == "notebook" or (rank == NameRank.HOLDS_ITS_NAME and item.kind != "text"):
            rank = NameRank.NONE
        has_stub = not code.defined(document.code).isdisjoint(item.functions)
        if item.kind != "game":
            return FallbackClaim(rank, plays=False, has_stub=has_stub)
        is_free = document.key not in self.index.code_names and not self.index.is_foreign(document.code)
        return FallbackClaim(rank, plays=is_free and self._plays(document), has_stub=is_free and has_stub)

    def _function(self, document: Document, item: ItemPlan) -> FunctionClaim | None:
        if not (written := code.written(document.code, item.functions)):
            return None
        # A draft may be put away in triple quotes. Cells are read apart, since a quote left open ends with its cell.
        cells = (cell.text for cell in document.cells if cell.kind == "code" and code.written(cell.text, written))
        cells = (text for text in cells if text.strip() not in self.index.plan.given)  # as a class's skeleton is
        unquoted = {name for text in cells for name in code.written(bare(text), written)}
        return FunctionClaim(not is_prose(document, self.index), len(unquoted), len(written), name_rank(document, item))

    def _game(self, document: Document, item: ItemPlan) -> GameClaim | None:
        """Any file may have a trial `main`, so a game is a program that asks questions and uses the other items."""
        rank = name_rank(document, item)
        statements = self.game_code(document)
        has_main = bool(code.written(document.code, item.functions))
        if not has_main and not any(re.match(r"(?!def |class |import |from ).*[(:]", each) for each in statements):
            return None
        reach = [line for each in self.imports.reach(document) for line in self.game_code(each)]
        used = code.called("\n".join(reach)) & self.index.functions
        is_named_for_another = not rank and document.key in self.index.code_names
        enough = min(3 if is_named_for_another else 2, len(self.index.functions))
        claim = GameClaim(
            asks=self._plays(document),
            uses_items=len(used) >= enough,
            is_named=rank >= NameRank.AS_GAMES_ARE,
            asks_much=sum(statement.count("input(") for statement in statements) > 1,
            is_program=not is_prose(document, self.index),
            name=rank,
        )
        is_game = (claim.asks and claim.uses_items) or (claim.is_named and (claim.asks or has_main))
        return claim if is_game else None

    def _plays(self, document: Document) -> bool:
        reach = self.imports.reach(document)
        return any(re.search(r"\b(input|stdin)\b", line) for each in reach for line in self.game_code(each))

    def _notebook(self, document: Document, item: ItemPlan) -> NotebookClaim | None:
        """By the released cells that it holds, and else by its name. One that was worked on beats a clean copy."""
        likeness = {book.name: len(document.marks & marks_of(book)) for book in self.index.plan.notebooks}
        stems = {book.name: squeezed(book.name) for book in self.index.plan.notebooks}
        named = {
            name: (squeezed(split(document.name)[0]) == stem, document.key == stem) for name, stem in stems.items()
        }
        fit = {name: (likeness[name], *named[name]) for name in likeness}
        if not any(fit[item.notebook]) or fit[item.notebook] < max(fit.values()):
            return None
        worked = any(cell.text.strip() not in self.index.plan.given for cell in document.cells if cell.text.strip())
        return NotebookClaim(document.form == "notebook", worked, *named[item.notebook])

    def _script(self, document: Document, item: ItemPlan) -> ScriptClaim | None:
        is_its_own_file = document.form == "script" and document.key == squeezed(item.name)
        if claim := self._notebook(document, item):
            return ScriptClaim(is_its_own_file, claim.is_worked_on, claim.is_notebook, name_rank(document, item))
        return ScriptClaim(True, True, False, NameRank.AS_THE_ITEM) if is_its_own_file else None

    def _text(self, document: Document, item: ItemPlan) -> TextClaim | None:
        books = self.index.plan.notebooks
        ids = {id for book in books if book.name == item.notebook for id in book.answer_ids}
        ids -= {id for book in books if book.name != item.notebook for id in book.answer_ids}
        rank = name_rank(document, item)
        own = [cell for cell in document.cells if cell.text.strip() and cell.text.strip() not in self.index.plan.given]
        if any(cell.id in ids for cell in own) or (rank and any(cell.id not in self.index.marks for cell in own)):
            return TextClaim(rank)
        return None


def are_equal(first: Claim, second: Claim) -> bool:
    """Two whole games are rivals even if one has the better name, since `main.py` is a good name too."""
    return first == second or all(isinstance(claim, GameClaim) and claim.is_whole for claim in (first, second))


def name_rank(document: Document, item: ItemPlan) -> NameRank:
    own, notebook = item_names(item), squeezed(item.notebook)
    if document.key in own:
        return NameRank.AS_THE_ITEM
    if document.key == notebook:
        return NameRank.AS_ITS_NOTEBOOK
    if item.kind == "game" and document.key in GAME_NAMES:
        return NameRank.AS_GAMES_ARE
    return NameRank.HOLDS_ITS_NAME if any(name in document.key for name in (*own, notebook)) else NameRank.NONE


def _preference(document: Document, item: ItemPlan) -> Preference:
    exact = split(document.name)[0] in (item.name, item.notebook, *item.functions)
    return Preference(exact, -len(document.folders), document.modified, document.path)


def _game_code(index: AssignmentIndex, document: Document) -> list[str]:
    """The student's own statements, apart from the required functions."""
    statements = code.blocks(own_code(document, index))
    return [each for each in statements if not code.defined(each.partition("\n")[0]) & index.functions]
