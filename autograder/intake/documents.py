"""One file of a hand-in -> a Document."""

from autograder.intake.nodes import Node
from autograder.selection import names
from autograder.selection.documents import Document, Unreadable, parse_document
from autograder.text import decode


def read_document(path: str, node: Node, limit_mb: int) -> Document:
    try:
        if names.kind(node.name) == "foreign":
            raise Unreadable(f"is {names.FOREIGN[names.split(node.name)[1][-1]]}, which can't be graded")
        decoded = decode(node.read(limit_mb))
        repairs = [f"was saved as {decoded.saved_as}, and was read as that"] if decoded.saved_as else []
        return parse_document(path, decoded.text, node.modified, repairs)
    except Unreadable as cause:
        return Document(path, fault=str(cause))
    except MemoryError:
        return Document(path, fault="needs too much memory to be read")
