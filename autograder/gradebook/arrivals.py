"""A download's uploads, read, and sorted into what counts and what only came along."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.gradebook.digests import rubric_items, with_digest
from autograder.gradebook.roster import Roster
from autograder.gradebook.store import Store
from autograder.intake.answered import Evidence, Guesser
from autograder.intake.course import CourseIndex
from autograder.intake.hand_in import HandIn, Upload
from autograder.intake.uploads import read_uploads
from autograder.kit.files.text import listed
from autograder.model import Author


class Found(NamedTuple):
    """One assignment's files in an upload. A class's would not fit in memory, so they wait in the store."""

    content: str
    digest: str
    is_blank: bool
    is_new: bool  # to the store
    release: str


@dataclass(eq=False)
class Arrival:
    author: Author
    upload: Upload
    found: dict[str, Found]  # by assignment; "" for what cannot be recognised
    evidence: Evidence
    answers: set[str] = field(default_factory=set)  # may name one that it holds nothing for

    @property
    def is_repeat(self) -> bool:
        """Did an earlier import settle what it answers?"""
        telling = [each for each in self.found.values() if not each.is_blank] or self.found.values()
        return not any(each.is_new for each in telling)


def read_arrivals(
    hand_ins: Sequence[HandIn], wanted: CourseIndex, course: CourseIndex, store: Store, roster: Roster
) -> Iterator[Arrival]:
    passed_over = {(each.student, each.assignment, each.digest) for _, each in store.passed_over()}
    items = {name: rubric_items(course.assignments.get(name)) for name in ("", *course.assignments)}
    for hand_in in hand_ins:
        student = hand_in.author.student
        for upload, attempts in read_uploads(hand_in, wanted, course):
            found = {}
            for attempt in attempts:
                name = attempt.submission.assignment
                digest = with_digest(attempt, items[name]).digest
                seen = digest in store.digests(student, name) or (student, name, digest) in passed_over
                blank = attempt.is_blank(course.assignments.get(name))
                found[name] = Found(store.add_content(attempt), digest, blank, not seen, attempt.release)
            names = frozenset(found) - {""}
            if upload.origin == "collected" and not upload.hint and names and names.isdisjoint(wanted.assignments):
                continue  # nbgrader's folder for another assignment
            titles = (upload.title, *(node.name for node in upload.nodes))
            evidence = Evidence(
                names,
                worked=frozenset(name for name in names if not found[name].is_blank),
                named=frozenset(map(course.titled, filter(None, titles))),
                handed_in=_handed_in(hand_in.author, names, roster),
            )
            yield Arrival(hand_in.author, upload, found, evidence)


def _handed_in(author: Author, names: frozenset[str], roster: Roster) -> frozenset[str]:
    if author.lms == "Moodle":  # they have another number in each assignment, so none can be said to be lacking
        return names
    return frozenset(name for name in names if roster.uploaders(author, name, name))


def decide(arrivals: Sequence[Arrival], guesser: Guesser, store: Store) -> None:
    """Sets what each one answers."""
    downloads: dict[tuple[str, str], list[Arrival]] = defaultdict(list)
    for arrival in arrivals:
        if arrival.upload.hint:
            arrival.answers = {arrival.upload.hint}
        elif arrival.evidence.found:
            downloads[arrival.upload.download, arrival.author.lms].append(arrival)
    for (_, lms), together in downloads.items():
        for arrival in together:
            if arrival.is_repeat:
                arrival.answers = _held(arrival, store)
        if lms:
            _decide_for_lms(together, guesser, lms)
        else:
            _decide_for_folder([each for each in together if not each.is_repeat], guesser)
    _decide_unrecognised(arrivals)


def _held(arrival: Arrival, store: Store) -> set[str]:
    student = arrival.author.student
    return {name for name, found in arrival.found.items() if found.digest in store.digests(student, name)}


def _decide_for_lms(together: list[Arrival], guesser: Guesser, lms: str) -> None:
    """An LMS's download is for one assignment, unless most students have separate uploads for several."""
    new = [each for each in together if not each.is_repeat]
    if not new:
        return
    earlier = Counter(name for each in together if each.is_repeat for name in each.answers)
    settled = {name for name in earlier if earlier[name] == max(earlier.values())}
    names = guesser.latest(settled) if earlier.total() >= len(new) else guesser.of_download([e.evidence for e in new])
    names |= _rivals(names, new, settled, guesser)
    if len(names) > 1:
        raise UsageError(
            f"The uploads from {lms} hold work on {listed(sorted(names))}, and nothing tells which of those they "
            "answer. Name it with --assignment."
        )
    students = defaultdict(set)
    for arrival in together:
        if len(arrival.evidence.found) == 1:
            students[min(arrival.evidence.found)].add(arrival.author.student)
    everyone = len({arrival.author.student for arrival in together})
    also = {name for name in students if 2 * len(students[name]) > everyone}
    for arrival in new:
        found = arrival.evidence.found
        arrival.answers = set(found if len(found) == 1 and found <= also else names)


def _rivals(names: set[str], new: list[Arrival], settled: set[str], guesser: Guesser) -> set[str]:
    """Where no upload is plainly for the guess, any that is plainly for something else leaves it in doubt."""
    plain = {name for each in new if len(each.evidence.worked) == 1 for name in each.evidence.worked}
    if names & (plain | settled) or any(names & each.evidence.named for each in new):
        return set()
    return settled | (plain - guesser.first_imports.keys())


def _decide_for_folder(new: list[Arrival], guesser: Guesser) -> None:
    """A plain folder may mix assignments. But an upload that is unlike most of the others displaces no result."""
    guesses = {arrival: guesser.of_upload(arrival.evidence) for arrival in new}
    votes = Counter(min(guess) for guess in guesses.values() if len(guess) == 1)
    usual = next((name for name, count in votes.items() if count > 1 and 2 * count > len(new)), "")
    for arrival, guess in guesses.items():
        evidence = arrival.evidence
        if usual in evidence.found:
            arrival.answers = {usual}
        elif usual:
            arrival.answers = guess - evidence.handed_in
        else:
            arrival.answers = guess
        if arrival.upload.origin != "upload":  # the instructor may keep a folder for each student, all term
            changed = {name for name in evidence.worked if arrival.found[name].is_new}
            if not usual and len(changed) == 1:
                arrival.answers = changed
            arrival.answers |= evidence.worked - evidence.handed_in


def _decide_unrecognised(arrivals: Sequence[Arrival]) -> None:
    """It is still an attempt, if the student's other uploads, or else everyone's, are for a single assignment."""
    by_student: dict[str, set[str]] = defaultdict(set)
    for arrival in arrivals:
        by_student[arrival.author.student] |= arrival.answers
    everyones = set[str]().union(*by_student.values())
    for arrival in arrivals:
        if not arrival.answers and not arrival.evidence.found:
            likely = by_student[arrival.author.student] or everyones
            arrival.answers = set(likely) if len(likely) == 1 else {""}


def releases(arrivals: Sequence[Arrival]) -> Mapping[str, int]:
    """How many of the new uploads carry each release's mark, in the files that count."""
    counted = (
        arrival.found.get(name) or next(iter(arrival.found.values()))
        for arrival in arrivals
        for name in arrival.answers
    )
    return Counter(found.release for found in counted if found.is_new and found.release)
