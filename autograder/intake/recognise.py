"""Which assignments one attempt holds, and which of its files belong to each."""

from collections.abc import Sequence

from autograder.intake.course import CourseIndex
from autograder.kit.files import code, names
from autograder.kit.files.cells import is_prose
from autograder.kit.files.documents import Document
from autograder.kit.files.index import AssignmentIndex

# The weights of what ties a file to an assignment.
HINTED = 1  # it mentions several of the functions, or it is a manual
NAMED = 2  # its name alone
RELEASED = 3  # it was made from the release
WRITTEN = 4  # for each function
NAMED_AND_WRITTEN = 6  # its name, where it also writes a function


def recognise(documents: Sequence[Document], course: CourseIndex, hint: str) -> dict[AssignmentIndex, list[Document]]:
    """Empty if no file tells. `hint` is the assignment that the folder or archive is named for."""
    evidence = {each: {index: _evidence(each, index, course) for index in course.indexes} for each in documents}
    likeliest = {document: _likeliest(document, evidence[document], course, hint) for document in documents}
    owner = {document: indexes[0] for document, indexes in likeliest.items() if len(indexes) == 1}
    if len(set(owner.values())) > 1:
        owner = _without_strays(owner, evidence)
    if not owner:  # several assignments may ask for the same functions
        owner = {document: indexes[0] for document, indexes in likeliest.items() if indexes and document.code}
    found: dict[AssignmentIndex, list[Document]] = {index: [] for index in course.indexes if index in owner.values()}
    if len(found) == 1:
        return dict.fromkeys(found, list(documents))
    for document in documents:
        for index in {owner[document]} if document in owner else _nearest(document, owner):
            found[index].append(document)
    return found


def _likeliest(
    document: Document, evidence: dict[AssignmentIndex, int], course: CourseIndex, hint: str
) -> list[AssignmentIndex]:
    most = max(evidence.values(), default=0)
    best = [index for index, weight in evidence.items() if weight == most > 0]
    if len(best) > 1:
        titles = [course.titled(folder) for folder in reversed(document.folders)] + [hint]
        return [index for title in titles for index in best if index.name == title][:1] or best
    return best


def _evidence(document: Document, index: AssignmentIndex, course: CourseIndex) -> int:
    """What a file defines outweighs its name, and its name outweighs what it only mentions."""
    text = document.text
    mentioned = [name for name in index.functions if name in text]
    named = document.key in index.telling_names
    if any(is_prose(document, each) for each in course.indexes) and not named:
        if not any(name in document.key for name in index.text_names):
            return 0
        marks, written = document.marks & index.marks, 0
        weight = 2 * HINTED if len(mentioned) > 1 or index.name in document.key else HINTED
    else:
        marks, written = document.marks & index.tests, len(code.written(document.code or text, mentioned))
        weight = HINTED if len(mentioned) > 1 else 0
        if named:
            weight += NAMED_AND_WRITTEN if written else NAMED
    unshared = marks.difference(*(marks & other.marks for other in course.indexes if other is not index))
    if index.plan.helper in text or (unshared and not index.is_foreign(document.code)):
        weight += RELEASED
    return weight + WRITTEN * written


def _without_strays(
    owner: dict[Document, AssignmentIndex], evidence: dict[Document, dict[AssignmentIndex, int]]
) -> dict[Document, AssignmentIndex]:
    """A handout, a passing mention, or a file that another assignment's code imports is not a second submission."""
    indexes = set(owner.values())
    loaded = {(name.rpartition(".")[2], index) for each, index in owner.items() for name in code.imported(each.code)}

    def is_stray(document: Document) -> bool:
        borrowed = any((names.module(document.name), index) in loaded for index in indexes - {owner[document]})
        enough = NAMED if names.kind(document.name) == "code" else NAMED + HINTED
        return borrowed or evidence[document][owner[document]] < enough

    real = {index for document, index in owner.items() if not is_stray(document)} or indexes
    return {document: index for document, index in owner.items() if index in real}


def _nearest(document: Document, owner: dict[Document, AssignmentIndex]) -> set[AssignmentIndex]:
    nearness = {other: document.nearness(other) for other in owner}
    closest = max(nearness.values(), default=None)
    return {owner[other] for other in owner if nearness[other] == closest}
