"""Runs a few lines as a student's function, in a sandbox of any mode."""

import contextlib
import os

import pytest

from autograder.batch.workers import WorkerState
from autograder.kit.execute.facts import StaticFacts
from autograder.kit.records.messages import Request
from autograder.kit.records.source import Cell, SourceFile
from autograder.kit.testing.runs import CannotRun
from autograder.kit.testing.script import Script
from autograder.kit.testing.session import Session, Student
from autograder.model import Submission
from tests.built_in import assignment
from tests.grader import worker

MODES = ["full", "fork", "spawn"] if hasattr(os, "fork") else ["spawn"]


def run_lines(body, at=None):
    code = "import os, sys\ndef printcard():\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    file = SourceFile("printcard.py", "printcard", (Cell("code", code),))
    grader = (at or worker("poker")).grader("poker")
    submission = Submission("ada", "poker", (file,), {"printcard": file.name})
    with contextlib.closing(grader.host(submission)) as host, contextlib.closing(host.child()) as child:
        session = Session(grader.plan.items["printcard"], child, Student(StaticFacts(), {}, {}))
        return session.run(Script(Request("call", "printcard()")))


def refused(body, at):
    """And does that leave the points open?"""
    try:
        run_lines(body, at)
    except CannotRun as cause:
        return "sandbox refuses" in str(cause)
    return False


@contextlib.contextmanager
def other_worker(mode, hidden=(), settings=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HIGHCARD_SANDBOX", mode)
        at = WorkerState([settings or assignment("poker")], hidden)
    try:
        yield at
    finally:
        at.sandbox.close()
