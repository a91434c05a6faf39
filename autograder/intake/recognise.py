"""Which assignments one attempt holds, and which of its files belong to each."""

from collections.abc import Sequence

from autograder.intake import code
from autograder.intake.cells import is_prose
from autograder.intake.documents import Document
from autograder.intake.guide import Course, Guide


def recognise(documents: Sequence[Document], course: Course, hint: str) -> dict[Guide, list[Document]]:
    """Empty if no file tells. `hint` is the assignment that the folder or archive is named for."""
    likeliest = {document: _likeliest(document, course, hint) for document in documents}
    owner = {document: guides[0] for document, guides in likeliest.items() if len(guides) == 1}
    if len(set(owner.values())) > 1:
        owner = _without_borrowed(owner)
    if not owner:  # several assignments may ask for the same functions
        owner = {document: guides[0] for document, guides in likeliest.items() if guides and document.code}
    found: dict[Guide, list[Document]] = {guide: [] for guide in course.guides if guide in owner.values()}
    for document in documents:
        for guide in (
            found if len(found) == 1 else [owner[document]] if document in owner else _nearest(document, owner)
        ):
            found[guide].append(document)
    return found


def _likeliest(document: Document, course: Course, hint: str) -> list[Guide]:
    evidence = {guide: _evidence(document, guide, course) for guide in course.guides}
    most = max(evidence.values(), default=0)
    best = [guide for guide, weight in evidence.items() if weight == most > 0]
    if len(best) > 1:
        titles = [course.titled(folder) for folder in reversed(document.folders)] + [hint]
        return [guide for title in titles for guide in best if guide.name == title][:1] or best
    return best


def _evidence(document: Document, guide: Guide, course: Course) -> int:
    """What a file defines outweighs its name, and its name outweighs what it only mentions."""
    text = "\n".join(cell.text for cell in document.cells)
    mentioned = [name for name in guide.functions if name in text]
    prose = any(is_prose(document, each) for each in course.guides)
    written = 0 if prose else len(code.written(text, mentioned))
    named = document.key in guide.code_names
    marks = document.marks & guide.marks
    released = guide.assignment.helper in text or any(
        all(mark not in other.marks for other in course.guides if other is not guide) for mark in marks
    )
    if prose and not any(name in document.key for name in guide.text_names):
        return 2 * named
    manual = prose and (len(mentioned) > 1 or guide.name in document.key)
    return 4 * written + (6 if written else 2) * named + 3 * released + (manual or len(mentioned) > 1) + prose


def _without_borrowed(owner: dict[Document, Guide]) -> dict[Document, Guide]:
    """A file that another assignment's code imports is that code's helper, not a second submission."""
    loaded = {(name.rpartition(".")[2], guide) for each, guide in owner.items() for name in code.imported(each.code)}

    def is_borrowed(document: Document) -> bool:
        module = document.name.partition(".")[0]
        return any((module, guide) in loaded for guide in guides if guide is not owner[document])

    guides = set(owner.values())
    real = {guide for document, guide in owner.items() if not is_borrowed(document)} or guides
    return {document: guide for document, guide in owner.items() if guide in real}


def _nearest(document: Document, owner: dict[Document, Guide]) -> set[Guide]:
    nearness = {other: document.nearness(other) for other in owner}
    closest = max(nearness.values(), default=None)
    return {owner[other] for other in owner if nearness[other] == closest}
