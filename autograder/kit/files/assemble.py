"""One attempt's files for one assignment -> the work in them."""

import sys
from collections import Counter, defaultdict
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
from autograder.kit.files.parts import Claims, are_equal, name_rank
from autograder.kit.files.text import first_invisible, listed, strings_in
from autograder.kit.records.plan import PartPlan
from autograder.kit.records.source import Cell, DataFile, Place, SourceFile

STAMP = "timestamp.txt"  # nbgrader writes it as it collects


class Selection(NamedTuple):
    files: dict[str, SourceFile]  # by path: the parts' files, and the helper files that they import
    parts: dict[str, str]  # part name -> file name; a missing part is left out
    data: dict[str, DataFile]  # by path
    repairs: tuple[str, ...]
    problems: tuple[str, ...]


def assemble(documents: Sequence[Document], others: Mapping[str, OtherFile], index: AssignmentIndex) -> Selection:
    """`others` has every file by its path, whether it was read as a document or not."""
    originals = {mended(document, index): document for document in documents}
    imports = Imports(list(originals), index)
    claims = Claims([document for document in originals if document.form], index, imports)
    chosen: dict[PartPlan, Document] = {}
    unwritten: list[PartPlan] = []
    rivals: dict[tuple[Document, Document, bool], list[str]] = defaultdict(list)
    for part in index.plan.parts.values():
        workers = claims.workers(part)
        if not workers:
            unwritten.append(part)
        if best := workers[0][1] if workers else claims.fallback(part):
            chosen[part] = best
        for claim, other in workers[1:20]:
            equal = are_equal(workers[0][0], claim, part)
            if (equal or part.kind == "function") and not claims.same_work(chosen[part], other, part):
                rivals[chosen[part], other, equal].append(part.name)

    place = partial(_place, [document.folders for document in chosen.values()])
    needed = _with_helpers(chosen, imports, index, place)
    used = [document for document in needed if document.form]
    shown = _unique_names(used)
    repairs = [
        f"{shown[document]} {note}."
        for document in used
        for note in (*_renamed(document, chosen), *document.repairs, *differences(originals[document], index))
    ]
    problems = [problem for document in used for problem in _invisible(document, shown[document])]
    for (best, other, equal), parts in rivals.items():
        first, second = _unique_names([best, other]).values()
        if equal:
            problems.append(f"{first} and {second} differ, with equal claim to {listed(parts)}; {first} was graded.")
        else:
            repairs.append(f"{second} has another version of {listed(parts)}; the one in {first} was graded.")
    problems += faults([each for each in originals if _is_missed(each, index, unwritten, each in needed, not used)])
    strings = "\n".join(strings_in(own_code(document, index)) for document in used)
    rest = _beside_the_work(others, used, index)
    if index.is_nbgraders:  # a test may open or import any of them
        every = [path for path in rest if not path.endswith((".ipynb", STAMP))]
        data = _read_data(rest, place, *within_limits(rest, every, strings), problems)
    else:
        data = _read_data(rest, place, *named_files(rest, place, strings), problems) if strings else {}
        data |= _read_data(rest, place, *within_limits(rest, _misnamed_modules(rest, used), ""), problems)
    return Selection(
        files={each.path: _source_file(each, originals[each], shown[each], place, index) for each in used},
        parts={part.name: shown[document] for part, document in chosen.items()},
        data=data,
        repairs=tuple(repairs),
        problems=tuple(problems),
    )


def _beside_the_work(
    files: Mapping[str, OtherFile], used: Sequence[Document], index: AssignmentIndex
) -> dict[str, OtherFile]:
    """An archive that the work came in counts as its files. Any other stays as it came, in one piece."""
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
    """The path as the code sees it: from the topmost folder above it that holds a part, or else from the nearest."""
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
    return [f"{'Each of ' * (len(each) > 1)}{listed(each, 8)} {fault}." for fault, each in paths.items()]


def _is_missed(
    document: Document, index: AssignmentIndex, unwritten: list[PartPlan], imported: bool, nothing_read: bool
) -> bool:
    """Might this file, if it can't be read, have changed the marks?"""
    foreign = names.kind(document.name) == "foreign"
    if nothing_read or (not foreign and document.key in index.file_names):
        return True
    if document.fault == EMPTY:
        return False
    return imported or bool(unwritten)


def _with_helpers(
    chosen: dict[PartPlan, Document], imports: Imports, index: AssignmentIndex, place: Callable[[str], str]
) -> list[Document]:
    """The parts' files, and one file for each other module that they load."""
    needed = list(dict.fromkeys(chosen.values()))
    modules = {_dotted(document, place) for document in needed}
    for document in needed:  # which grows as it is walked
        for helper in imports.loaded_by(document):
            untouched = helper.form and helper.key in index.code_names and not own_code(helper, index).strip()
            if _dotted(helper, place) not in modules and not untouched:
                modules.add(_dotted(helper, place))
                needed.append(helper)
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


def _renamed(document: Document, chosen: dict[PartPlan, Document]) -> Iterator[str]:
    parts = [part for part, each in chosen.items() if each is document]
    stem, extensions = names.split(document.name)
    usual = (["ipynb"],) if document.form == "notebook" else (["py"],) if document.code else (["md"], ["txt"])
    plain = extensions in usual and document.name == f"{stem}.{extensions[0]}"
    if not parts:
        if not plain or stem != names.module(document.name):
            yield f"was read as the module {module_of(document)}"
    elif not plain or not any(stem in (part.name, part.notebook, *part.functions) for part in parts):
        if plain and any(name_rank(document, part) == 2 for part in parts):
            return
        yield f"does not have the name that was asked for; it was read as {listed(part.name for part in parts)}"


def _invisible(document: Document, name: str) -> Iterator[str]:
    for cell in document.cells:
        if cell.kind == "code" and (found := first_invisible(cell.text)):
            line, character = found
            yield f"{Place(name, cell.number, line)} has an invisible character ({character}) that Python refuses."


def _source_file(
    document: Document, original: Document, name: str, place: Callable[[str], str], index: AssignmentIndex
) -> SourceFile:
    cells = tuple(Cell(cell.kind, cell.text, cell.number, cell.id in index.answers) for cell in document.cells)
    ids = tuple((cell.number, cell.id) for cell in original.cells if cell.id)
    tags = tuple((cell.number, tag) for cell in document.cells for tag in cell.tags)
    return SourceFile(name, _dotted(document, place), cells, ids, tags)
