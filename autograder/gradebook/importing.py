"""Takes a download and its sheets of times into the store: all of it, or nothing."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from autograder.course.drafts import Draft
from autograder.course.release_mark import difference
from autograder.course.titles import known_titles
from autograder.errors import UsageError
from autograder.gradebook.arrivals import Arrival, decide, read_arrivals, releases
from autograder.gradebook.deadlines import in_course_zone
from autograder.gradebook.digests import is_read_again, rubric_items, with_digest
from autograder.gradebook.roster import Roster, Work, WorkKey
from autograder.gradebook.store import PassedOver, Request, Store
from autograder.gradebook.term import roster_of
from autograder.gradebook.time_sheets import Time, read_times
from autograder.gradebook.worksheets import keep_worksheet
from autograder.intake.answered import Guesser
from autograder.intake.attempts import Attempt, in_order
from autograder.intake.course import course_index
from autograder.intake.hand_in import HandIn
from autograder.kit.files.text import listed
from autograder.model import Assignment

FAR = timedelta(days=330)  # from the due time. Last year's date is a little under a year away


class Importer:
    def __init__(
        self,
        store: Store,
        course: Mapping[str, Assignment],
        drafts: Mapping[str, Draft],
        number: int,
        say: Callable[[str], None],
    ) -> None:
        self.store, self.course, self.number, self.say = store, course, number, say
        self.drafts = drafts
        self.added = 0
        self.turned_away: set[str] = set()  # the drafts that it had work for
        self.came: dict[WorkKey, set[str]] = defaultdict(set)  # the digests of this download's attempts, new or not

    def run(self, request: Request, hand_ins: Sequence[HandIn]) -> None:
        """An import that brings nothing is not recorded, so that undo never seems to do nothing."""
        known = {**self.course, **{name: draft.outline for name, draft in self.drafts.items()}}
        store, everything = self.store, course_index(*known.values())
        wanted = course_index(self.course[request.assignment]) if request.assignment else everything
        with store.transaction():
            store.finish_import(self.number)
            roster = roster_of(store, self.course)
            arrivals = list(read_arrivals(hand_ins, wanted, everything, store, roster))
            decide(arrivals, Guesser(known, store.first_imports()), store)
            arrivals = self._without_drafts(arrivals)
            self._refuse_other_release(request, releases(arrivals))
            for arrival in arrivals:
                self._add(arrival, roster)
            store.drop_unused_content()
            if request.times:
                self._add_times(request)
            self._name_older_attempts()
            if not (request.replace or store.brought_anything(self.number)):
                store.remove_import(self.number)

    def _without_drafts(self, arrivals: list[Arrival]) -> list[Arrival]:
        """Nothing is kept of work for a draft, so that it is read afresh once that is mended."""
        kept = []
        for arrival in arrivals:
            self.turned_away |= arrival.answers & self.drafts.keys()
            if (answers := arrival.answers - self.drafts.keys()) or not arrival.answers:
                worked = arrival.evidence.worked.difference(self.drafts)
                kept.append(replace(arrival, answers=answers, evidence=replace(arrival.evidence, worked=worked)))
        if self.turned_away and not any(arrival.answers - {""} for arrival in kept):
            raise UsageError(self.drafts[min(self.turned_away)].error)
        return kept

    def _refuse_other_release(self, request: Request, marks: Mapping[str, int]) -> None:
        accepted = self.store.setting("releases", [])
        others = {
            mark: count for mark, count in marks.items() if mark not in accepted and difference(mark, self.course)
        }
        if request.any_release:
            self.store.set("releases", [*accepted, *others])
        elif 2 * sum(others.values()) > sum(marks.values()):
            why = difference(max(others, key=others.__getitem__), self.course)
            raise UsageError(
                f"Nothing was imported: the work was mostly made from another release than this course's ({why}). "
                "Name the right course with --course, or add --any-release to grade it by this one."
            )

    def _add(self, arrival: Arrival, roster: Roster) -> None:
        for name in sorted(arrival.answers):
            if found := arrival.found.get(name) or arrival.found.get(""):
                attempt = self.store.content_with_outputs(found.content)
            else:
                attempt = self._wrong_assignment(arrival, name)
            self._add_attempt(arrival, name, with_digest(attempt, rubric_items(self.course.get(name))))
        for name in sorted(arrival.evidence.worked - arrival.answers):
            if (found := arrival.found[name]).is_new:
                answered = min(arrival.answers, default="")
                files = self.store.content(found.content).files
                held = self.store.attempts(roster.uploaders(arrival.author, answered or name, name), name)
                is_old = any(files <= attempt.files for attempt in held)
                if arrival.author.lms == "Moodle" and not held:
                    is_old = self.store.holds(name, found.digest)
                record = PassedOver(arrival.author.student, name, found.digest, answered, not is_old)
                self.store.pass_over(self.number, record)

    def _wrong_assignment(self, arrival: Arrival, name: str) -> Attempt:
        """An attempt with nothing in it, which says what came instead."""
        other = self.store.content(next(iter(arrival.found.values())).content)
        instead = listed(sorted(arrival.evidence.worked or arrival.found))
        problem = f"What was handed in is for {instead}, and holds nothing for {name}."
        submission = replace(other.submission, files=(), items={}, data=(), repairs=(), problems=(problem,))
        return replace(other, submission=submission, empty=True, release="")

    def _add_attempt(self, arrival: Arrival, name: str, attempt: Attempt) -> None:
        student = arrival.author.student
        self.came[student, name].add(attempt.digest)
        held = self.store.digests(student, name)
        if held.get(attempt.digest) == attempt.items and not self.store.lacks_outputs(student, name, attempt):
            return
        replaces = ""
        if attempt.digest in held:
            replaces = attempt.digest
        elif set(held.values()) - {attempt.items}:
            earlier = self.store.attempts([student], name)
            replaces = next((old.digest for old in earlier if is_read_again(attempt, old)), "")
        assignment, time = self.course.get(name), attempt.submission.time
        if time and assignment and assignment.deductions.late_per_day and _distance(time, assignment) > FAR:
            raise UsageError(_too_far(f"{student}, {attempt.label}", time, assignment))
        self.store.add_attempt(self.number, arrival.author, name, attempt, replaces)
        self.added += 1

    def _add_times(self, request: Request) -> None:
        titles = known_titles(self.course.values(), ())
        for sheet in request.times:
            roster = roster_of(self.store, self.course)
            names = {name for _, name in self.came} if request.path else set(roster.assignments)
            names = {name for name in names & self.course.keys() if request.assignment in (None, name)}
            times, worksheet = read_times(sheet, roster, sorted(names), titles, self.say)
            if worksheet:
                keep_worksheet(self.store, self.number, *worksheet)
            for key, time in times.items():
                if key in roster.works and not roster.works[key].source:
                    self._add_time(roster.works[key], time, is_correction=not request.path)

    def _add_time(self, work: Work, listed: Time, is_correction: bool) -> None:
        """It is the time of the newest attempt in this download. Else of the newest of all, if that has none."""
        assignment = self.course[work.assignment]
        attempts = self.store.attempts(work.uploaders, work.assignment)
        came = {digest for key in work.uploaders for digest in self.came.get((key, work.assignment), ())}
        own = [attempt for attempt in attempts if attempt.digest in came]
        if not attempts or (newest := in_order(own or attempts, assignment)[-1]).listed_time == listed.time:
            return
        if newest.listed_time and not (own or is_correction):
            self.say(
                f"{listed.where}: the time for {work.author.student} was not used, as their work came in another "
                "download and has a time. To change it, give that sheet to --times with no download."
            )
            return
        if assignment.due and abs(_distance(listed.time, assignment)) > FAR:
            raise UsageError(_too_far(listed.where, listed.time, assignment))
        for attempt in attempts:
            if attempt.content == newest.content:  # its copies too
                self.store.add_time(self.number, work.assignment, attempt, listed.time)

    def _name_older_attempts(self) -> None:
        """Adding a file again does not make it the newest, which would surprise whoever meant to go back to it."""
        older = []
        for (student, name), digests in self.came.items():
            if self.store.digests(student, name).keys() - digests:
                attempts = self.store.attempts([student], name)
                newest = in_order(attempts, self.course.get(name))[-1].content
                if all(each.content != newest for each in attempts if each.digest in digests):
                    older.append(student)
        if older:
            self.say(f"A later attempt still counts for {listed(older)}. To go back to this one, add an `attempt` row.")


def _distance(time: datetime, assignment: Assignment) -> timedelta:
    return in_course_zone(time, assignment) - assignment.due if assignment.due else timedelta()


def _too_far(where: str, time: datetime, assignment: Assignment) -> str:
    return (
        f"{where}: the time {time:%Y-%m-%d %H:%M} is about a year or more from the due time of {assignment.name}, "
        f"{assignment.due:%Y-%m-%d %H:%M}. Nothing was imported. Correct whichever is wrong."
    )
