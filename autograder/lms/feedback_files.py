"""Feedback as a file of whichever type a student handed in."""

import io
import json
import tarfile
import textwrap

from autograder.lms.records import Feedback
from autograder.storage import Content, zipped

PAGE = "feedback.html"


def feedback_as(ending: str, feedback: Feedback) -> Content | None:
    """None for a type that we cannot write, such as a PDF."""
    match ending.rpartition(".")[2]:
        case "zip":
            return lambda: zipped({PAGE: feedback.page()})
        case "tar":
            return lambda: _tarred(feedback.page(), "")
        case "gz" | "tgz":
            return lambda: _tarred(feedback.page(), "gz")
        case "bz2" | "xz" as compression:
            return lambda: _tarred(feedback.page(), compression)
        case "html" | "htm":
            return feedback.page
        case "ipynb" | "json":
            return lambda: _notebook(feedback.text())
        case "py" | "pyw":
            return lambda: _comments(feedback.text())
        case "md" | "markdown":
            return lambda: _verbatim(feedback.text()).encode()
        case "txt":
            return lambda: feedback.text().encode()
    return None


def _tarred(page: bytes, compression: str) -> bytes:
    data, member = io.BytesIO(), tarfile.TarInfo(PAGE)
    member.size = len(page)
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:  # type: ignore[call-overload]
        archive.addfile(member, io.BytesIO(page))
    return data.getvalue()


def _comments(text: str) -> bytes:
    return "".join(f"# {line}\n" for line in ["", "", *text.splitlines()]).encode()  # no coding line


def _notebook(text: str) -> bytes:
    cell = {"cell_type": "markdown", "metadata": {}, "source": _verbatim(text)}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def _verbatim(text: str) -> str:
    """Markdown that shows it as it is."""
    return textwrap.indent(text, "    ")
