"""One attempt's files for one assignment -> the work in them."""

import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from os.path import commonprefix
from posixpath import basename
from typing import NamedTuple

from autograder.kit.analysis.spelling import is_near_miss
from autograder.kit.files import names
from autograder.kit.files.cells import differences, mended, own_code
from autograder.kit.files.code import imported
from autograder.kit.files.data import MOST_FILES, MOST_MB, OtherFile, named_files, within_limits
from autograder.kit.files.documents import EMPTY, Document, Unreadable
from autograder.kit.files.imports import Imports, module_of
from autograder.kit.files.index import AssignmentIndex
from autograder.kit.files.items import Claims, NameRank, are_equal, name_rank
from autograder.kit.files.text import first_invisible, listed, strings_in
from autograder.kit.records.plan import ItemPlan
from autograder.kit.records.source import Cell, DataFile, Place, SourceFile

STAMP = "timestamp.txt"  # nbgrader writes it as it collects
MOST_RIVALS = 20  # files that are compared for one item


class Selection(NamedTuple):
    files: dict[str, SourceFile]  # by path: the items' files, and the helper files that they import
    items: dict[str, str]  # item name -> file name; a missing item is left out
    data: dict[str, DataFile]  # by path
    repairs: tuple[str, ...]
    problems: tuple[str, ...]


class _Rivalry(NamedTuple):
    graded: Document
    other: Document
    is_equal: bool  # nothing shows which was meant


class _Choice(NamedTuple):
    files: dict[ItemPlan, Document]
    rivalries: dict[_Rivalry, list[str]]  # with the items that each is over
    all_written: bool


def assemble(documents: Sequence[Document], others: Mapping[str, OtherFile], index: AssignmentIndex) -> Selection:
    """`others` has every file by its path, whether it was read as a document or not."""
    originals = {mended(document, index): document for document in documents}
    imports = Imports(list(originals), index)
    choice = _choose(Claims([document for document in originals if document.form], index, imports))
    place = partial(_place, [document.folders for document in choice.files.values()])
    needed = _with_helpers(choice.files, imports, index, place)
    used = [document for document in needed if document.form]
    shown = _unique_names(used)

    repairs: list[str] = []
    problems: list[str] = []
    for document in used:
        notes = [*_renamed(document, choice.files), *document.repairs, *differences(originals[document], index)]
        repairs += [f"{shown[document]} {note}." for note in notes]
        problems += _invisible(document, shown[document])
    for rivalry, items in choice.rivalries.items():
        first, second = _unique_names([rivalry.graded, rivalry.other]).values()
        if rivalry.is_equal:
            problems.append(f"{first} and {second} differ, with equal claim to {listed(items)}; {first} was graded.")
        else:
            repairs.append(f"{second} has another version of {listed(items)}; the one in {first} was graded.")
    missed = [each for each in originals if not used or _is_missed(each, index, choice.all_written, each in needed)]
    problems += faults(missed)
    data = _data(_beside_the_work(others, used, index), used, index, place, problems)
    return Selection(
        files={each.path: _source_file(each, originals[each], shown[each], place, index) for each in used},
        items={item.name: shown[document] for item, document in choice.files.items()},
        data=data,
        repairs=tuple(repairs),
        problems=tuple(problems),
    )


def _choose(claims: Claims) -> _Choice:
    files: dict[ItemPlan, Document] = {}
    rivalries = defaultdict(list)
    all_written = True
    for item in claims.index.plan.items.values():
        workers = claims.workers(item)
        if not workers:
            all_written = False
            if untouched := claims.fallback(item):
                files[item] = untouched
            continue
        best_claim, best = workers[0]
        files[item] = best
        for claim, other in workers[1:MOST_RIVALS]:
            is_equal = are_equal(best_claim, claim)
            if (is_equal or item.kind == "function") and not claims.same_work(best, other, item):
                rivalries[_Rivalry(best, other, is_equal)].append(item.name)
    return _Choice(files, rivalries, all_written)


def _data(
    files: Mapping[str, OtherFile],
    used: Sequence[Document],
    index: AssignmentIndex,
    place: Callable[[str], str],
    problems: list[str],
) -> dict[str, DataFile]:
    """Those of the other files that the work may need."""
    strings = "\n".join(strings_in(own_code(document, index)) for document in used)
    if index.has_notebook_items:  # a test may open or import any of them
        every = [path for path in files if not path.endswith((".ipynb", STAMP))]
        return _read_data(files, place, *within_limits(files, every, strings), problems)
    named = _read_data(files, place, *named_files(files, place, strings), problems) if strings else {}
    return named | _read_data(files, place, *within_limits(files, _misnamed_modules(files, used), ""), problems)


def _beside_the_work(
    files: Mapping[str, OtherFile], used: Sequence[Document], index: AssignmentIndex
) -> dict[str, OtherFile]:
    """An archive that the work came in counts as its files. Any other stays as it came, in one piece.

    The assignment's own data files are left out, since the instructor's copies take their place.
    """
    ours = tuple(f"/{path}" for path in index.plan.files)
    files = {path: file for path, file in files.items() if not f"/{path}".endswith(ours)}
    work = {document.path for document in used}
    work |= {folder for path in work for folder in _folders_of(path)}
    whole = files.keys() - work
    return {
        path: file
        for path, file in files.items()
        if path in whole and whole.isdisjoint(_folders_of(path)) and basename(path) != index.plan.zip_name
    }


def _folders_of(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[:depth]) for depth in range(1, len(steps))]


def _misnamed_modules(files: Mapping[str, OtherFile], used: Sequence[Document]) -> list[str]:
    """Those that an import nearly names. With them in the folder, its failure is not taken for a missing library."""
    modules = {path: names.module(basename(path)) for path in files if path.endswith(".py")}
    wanted = {name.partition(".")[0] for document in used for name in imported(document.code)} if modules else set()
    wanted -= {module_of(document) for document in used} | sys.stdlib_module_names
    return [path for path, module in modules.items() if any(is_near_miss(name, module) for name in wanted)]


def _place(homes: list[list[str]], path: str) -> str:
    """The path as the code sees it: from the topmost folder above it that holds an item, or else from the nearest."""
    steps = path.split("/")
    shared = [len(commonprefix([steps[:-1], home])) for home in homes]
    above = [depth for depth, home in zip(shared, homes, strict=True) if depth == len(home)]
    return "/".join(steps[min(above, default=max(shared, default=0)) :])


def _read_data(
    files: Mapping[str, OtherFile], place: Callable[[str], str], kept: list[str], left: list[str], problems: list[str]
) -> dict[str, DataFile]:
    data = {}
    for path in kept:
        try:
            data[path] = DataFile(place(path), files[path].read())
        except Unreadable as cause:
            problems.append(f"{path} {cause}.")
    if left:
        problems.append(
            f"Data files may hold {MOST_MB} MB in all, in {MOST_FILES} files. That left out {listed(left)}."
        )
    return data


def faults(documents: Sequence[Document]) -> list[str]:
    """One sentence for each cause that kept files from being read."""
    paths = defaultdict(list)
    for document in documents:
        if document.fault:
            paths[document.fault].append(document.path)
    sentences = []
    for fault, each in paths.items():
        subject = f"Each of {listed(each, 8)}" if len(each) > 1 else listed(each)
        sentences.append(f"{subject} {fault}.")
    return sentences


def _is_missed(document: Document, index: AssignmentIndex, all_written: bool, is_needed: bool) -> bool:
    """Might this file, if it can't be read, have changed the marks?"""
    if names.kind(document.name) != "foreign" and document.key in index.file_names:
        return True
    return document.fault != EMPTY and (is_needed or not all_written)


def _with_helpers(
    chosen: dict[ItemPlan, Document], imports: Imports, index: AssignmentIndex, place: Callable[[str], str]
) -> list[Document]:
    """The items' files, and one file for each other module that they load."""
    needed = []
    waiting = deque(dict.fromkeys(chosen.values()))
    modules = {_dotted(document, place) for document in waiting}
    while waiting:
        document = waiting.popleft()
        needed.append(document)
        for helper in imports.loaded_by(document):
            untouched = helper.form and helper.key in index.code_names and not own_code(helper, index).strip()
            is_ours = place(helper.path) in index.plan.files  # the instructor's copy is imported
            if _dotted(helper, place) not in modules and not untouched and not is_ours:
                modules.add(_dotted(helper, place))
                waiting.append(helper)
    return needed


def _dotted(document: Document, place: Callable[[str], str]) -> str:
    """Its module's full name, such as "tools.cards"."""
    folders = place(document.path).split("/")[: -2 if document.name == "__init__.py" else -1]
    return ".".join([*folders, module_of(document)])


def _unique_names(documents: Sequence[Document]) -> dict[Document, str]:
    counts = Counter(document.name for document in documents)
    shown: dict[Document, str] = {}
    for document in documents:
        name = document.name if counts[document.name] == 1 else document.path
        while name in shown.values():  # an archive can hold one path twice
            name += " (again)"
        shown[document] = name
    return shown


def _renamed(document: Document, chosen: dict[ItemPlan, Document]) -> Iterator[str]:
    items = [item for item, each in chosen.items() if each is document]
    stem = names.split(document.name)[0]
    plain = document.name in [f"{stem}.{extension}" for extension in _usual_extensions(document)]
    if not items:
        if not plain or stem != names.module(document.name):
            yield f"was read as the module {module_of(document)}"
    elif not plain or not any(stem in (item.name, item.notebook, *item.functions) for item in items):
        if plain and any(name_rank(document, item) == NameRank.AS_GAMES_ARE for item in items):
            return
        yield f"does not have the name that was asked for; it was read as {listed(item.name for item in items)}"


def _usual_extensions(document: Document) -> list[str]:
    if document.form == "notebook":
        return ["ipynb"]
    return ["py"] if document.code else ["md", "txt"]


def _invisible(document: Document, name: str) -> Iterator[str]:
    for cell in document.cells:
        if cell.kind == "code" and (found := first_invisible(cell.text)):
            line, character = found
            yield f"{Place(name, cell.number, line)} has an invisible character ({character}) that Python refuses."


def _source_file(
    document: Document, original: Document, name: str, place: Callable[[str], str], index: AssignmentIndex
) -> SourceFile:
    cells = tuple(
        Cell(cell.kind, cell.text, cell.number, *((True, cell.id) if cell.id in index.answers else ()))
        for cell in document.cells
    )
    ids = tuple((cell.number, cell.id) for cell in original.cells if cell.id)
    tags = tuple((cell.number, tag) for cell in document.cells for tag in cell.tags)
    return SourceFile(name, _dotted(document, place), cells, ids, tags)
