"""Feedback as a file of whichever type a student handed in."""

import io
import json
import tarfile
import textwrap

from autograder.lms.records import Feedback
from autograder.storage import zipped

PAGE = "feedback.html"


def feedback_as(ending: str, feedback: Feedback) -> bytes | None:
    """None for a type that we cannot write, such as a PDF."""
    match ending.rpartition(".")[2]:
        case "zip":
            return zipped({PAGE: feedback.page})
        case "tar":
            return _tarred(feedback.page, "")
        case "gz" | "tgz":
            return _tarred(feedback.page, "gz")
        case "bz2" | "xz" as compression:
            return _tarred(feedback.page, compression)
        case "html" | "htm":
            return feedback.page
        case "ipynb" | "json":
            return _notebook(feedback.text)
        case "py" | "pyw":
            return "".join(f"# {line}\n" for line in ["", "", *feedback.text.splitlines()]).encode()  # no coding line
        case "md" | "markdown":
            return _verbatim(feedback.text).encode()
        case "txt":
            return feedback.text.encode()
    return None


def _tarred(page: bytes, compression: str) -> bytes:
    data, member = io.BytesIO(), tarfile.TarInfo(PAGE)
    member.size = len(page)
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:  # type: ignore[call-overload]
        archive.addfile(member, io.BytesIO(page))
    return data.getvalue()


def _notebook(text: str) -> bytes:
    cell = {"cell_type": "markdown", "metadata": {}, "source": _verbatim(text)}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def _verbatim(text: str) -> str:
    """Markdown that shows it as it is."""
    return textwrap.indent(text, "    ")
