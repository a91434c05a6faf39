"""`highcard mark --split`: deals the open work out among markers, as a page for each."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from autograder.batch.run import Call, open_run
from autograder.errors import UsageError
from autograder.gradebook.folder import MARKS
from autograder.gradebook.settle import settle
from autograder.model import Findings, Mark, Submission
from autograder.reports.marker_page import OpenWork, marker_page, open_work
from autograder.reports.wording import count
from autograder.spreadsheet import fold
from autograder.storage import write_atomically

PAGES = "markers"  # within the output folder
OURS = b'<div id="marking" '


def split_marking(call: Call, names: str, say: Callable[[str], None]) -> None:
    markers, out = _markers(names), call.out
    found: list[OpenWork] = []
    disputed = 0
    with open_run(call, say) as run:

        def collect(submission: Submission, findings: Findings, marks: Mapping[str, Mark]) -> None:
            nonlocal disputed
            if assignment := run.course.get(submission.assignment):
                held = {key for key, mark in marks.items() if mark.disputed}
                checks = settle(assignment, submission, findings, marks, []).checks
                disputed += len(held)
                if waiting := [each for each in checks if each.state in ("open", "error") and each.id not in held]:
                    found.append(open_work(assignment, submission, waiting))

        run.update(on_graded=collect)
        shares = {marker: share for marker, share in deal(found, markers).items() if found}
        _write(out, shares)
    for marker, share in shares.items():
        say(f"{marker}: {count(_size(share), 'mark')} on {count(len(share), 'submission')}, in {_page(out, marker)}")
    say(
        f"Send each marker their page, and put the files that they save in {out / MARKS}."
        if found
        else "Nothing to deal out."
    )
    if disputed:
        say(f"Not dealt out: {count(disputed, 'check')} whose marks disagree. See {out / 'index.html'}")


def deal(found: Sequence[OpenWork], markers: Sequence[str]) -> dict[str, list[OpenWork]]:
    """A submission stays whole, so that only one marker reads it. The largest go first, which evens the shares."""
    shares: dict[str, list[OpenWork]] = {marker: [] for marker in markers}
    loads = dict.fromkeys(markers, 0)
    for work in sorted(found, key=lambda each: (-len(each.questions), each.assignment.name, each.student)):
        marker = min(markers, key=loads.__getitem__)
        shares[marker].append(work)
        loads[marker] += len(work.questions)
    return {
        marker: sorted(share, key=lambda each: (each.assignment.name, each.student)) for marker, share in shares.items()
    }


def _markers(names: str) -> list[str]:
    markers = [name.strip() for name in names.split(",") if name.strip()]
    for name in markers or [""]:
        if not re.fullmatch(r"\w[\w .'-]{0,59}", name):
            raise UsageError(f'--split takes names such as ann,bo,cy. "{name}" cannot name a marker\'s page.')
        if list(map(fold, markers)).count(fold(name)) > 1:
            raise UsageError(f'--split names "{name}" twice.')
    return markers


def _size(share: Sequence[OpenWork]) -> int:
    return sum(len(work.questions) for work in share)


def _page(out: Path, marker: str) -> Path:
    return out / PAGES / f"{marker}.html"


def _write(out: Path, shares: Mapping[str, list[OpenWork]]) -> None:
    """An earlier split's pages go, or the same work could be sent out twice."""
    (out / MARKS).mkdir(exist_ok=True)
    for page in list((out / PAGES).glob("*.html")):
        if OURS in page.read_bytes():
            page.unlink()
    for marker, share in shares.items():
        write_atomically(_page(out, marker), marker_page(marker, share))
