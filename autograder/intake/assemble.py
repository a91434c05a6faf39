"""One attempt's files for one assignment -> the files, parts and notes of a Submission."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from autograder.course.model import Part
from autograder.helper.source import Cell, Place, SourceFile
from autograder.intake import names
from autograder.intake.cells import differences, mended, own_code
from autograder.intake.documents import EMPTY, Document
from autograder.intake.guide import Guide
from autograder.intake.imports import Imports, module_of
from autograder.intake.model import Submission
from autograder.intake.parts import Claims, are_equal, name_rank
from autograder.intake.text import first_invisible, listed


def assemble(student: str, documents: Sequence[Document], guide: Guide) -> Submission:
    originals = {mended(document, guide): document for document in documents}
    imports = Imports(list(originals), guide)
    claims = Claims([document for document in originals if document.form], guide, imports)
    chosen: dict[Part, Document] = {}
    unwritten: list[Part] = []
    rivals: dict[tuple[Document, Document, bool], list[str]] = defaultdict(list)
    for part in guide.assignment.parts:
        workers = claims.workers(part)
        if not workers:
            unwritten.append(part)
        if best := workers[0][1] if workers else claims.fallback(part):
            chosen[part] = best
        for claim, other in workers[1:20]:
            equal = are_equal(workers[0][0], claim, part)
            if (equal or part.kind == "function") and not claims.same_work(chosen[part], other, part):
                rivals[chosen[part], other, equal].append(part.name)

    needed = _with_helpers(chosen, imports, guide)
    used = [document for document in needed if document.form]
    shown = _unique_names(used)
    repairs = [
        f"{shown[document]} {note}."
        for document in used
        for note in (*_renamed(document, chosen), *document.repairs, *differences(originals[document], guide))
    ]
    problems = [problem for document in used for problem in _invisible(document, shown[document])]
    for (best, other, equal), parts in rivals.items():
        first, second = _unique_names([best, other]).values()
        if equal:
            problems.append(f"{first} and {second} differ, with equal claim to {listed(parts)}; {first} was graded.")
        else:
            repairs.append(f"{second} has another version of {listed(parts)}; the one in {first} was graded.")
    problems += faults([each for each in originals if _is_missed(each, guide, unwritten, each in needed, not used)])
    return Submission(
        student,
        guide.name,
        files=tuple(_source_file(document, shown[document]) for document in used),
        parts={part.name: shown[document] for part, document in chosen.items()},
        repairs=tuple(repairs),
        problems=tuple(problems),
    )


def faults(documents: Sequence[Document]) -> list[str]:
    """One sentence for each cause that kept files from being read."""
    paths = defaultdict(list)
    for document in documents:
        if document.fault:
            paths[document.fault].append(document.path)
    return [f"{'Each of ' * (len(each) > 1)}{listed(each, 8)} {fault}." for fault, each in paths.items()]


def _is_missed(document: Document, guide: Guide, unwritten: list[Part], imported: bool, nothing_read: bool) -> bool:
    """Might this file, if it can't be read, have changed the marks?"""
    foreign = names.kind(document.name) == "foreign"
    if nothing_read or (not foreign and document.key in guide.code_names | guide.text_names):
        return True
    if document.fault == EMPTY:
        return False
    return imported or bool(unwritten)


def _with_helpers(chosen: dict[Part, Document], imports: Imports, guide: Guide) -> list[Document]:
    """The parts' files, and one file for each other module that they load."""
    needed = list(dict.fromkeys(chosen.values()))
    modules = set(map(module_of, needed))
    for document in needed:  # which grows as it is walked
        for helper in imports.loaded_by(document):
            untouched = helper.form and helper.key in guide.code_names and not own_code(helper, guide).strip()
            if module_of(helper) not in modules and not untouched:
                modules.add(module_of(helper))
                needed.append(helper)
    return needed


def _unique_names(documents: Sequence[Document]) -> dict[Document, str]:
    counts = Counter(document.name for document in documents)
    shown: dict[Document, str] = {}
    for document in documents:
        name = document.name if counts[document.name] == 1 else document.path
        while name in shown.values():  # an archive can hold one path twice
            name += " (again)"
        shown[document] = name
    return shown


def _renamed(document: Document, chosen: dict[Part, Document]) -> Iterator[str]:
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


def _source_file(document: Document, name: str) -> SourceFile:
    cells = tuple(Cell(cell.kind, cell.text, cell.number) for cell in document.cells)
    return SourceFile(name, module_of(document), cells)
