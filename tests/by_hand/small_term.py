"""A small class with an essay to mark, and the ways to give marks on it. Every student is invented."""

import json
import os
import re
import time

from autograder.batch.run import Call, grade_batch
from autograder.gradebook.given_marks import GivenMark
from autograder.gradebook.store import open_store
from autograder.marking.desk import Desk
from autograder.marking.sharing import Sharing
from autograder.marking.split import split_marking
from tests.files import write_files
from tests.small_course import DOUBLE, small_course

WRONG = DOUBLE.replace("2 * n", "abs(2 * n)")  # 3 of 5
TITLES = "assignment,student,check,score,comment,marker,answer,time,criteria\n"


class Term:
    """5 points for a function, and 5 for an essay."""

    def __init__(self, folder, **course):
        self.call = Call(folder / "class", folder / "grades", course=small_course(folder / "course", **course), jobs=1)
        self.out, self.said = self.call.out, []
        self.hand_in("ada", WRONG, "It adds twice.")
        self.hand_in("bo", DOUBLE, "No idea.")

    def hand_in(self, student, code, essay):
        write_files(self.call.path / student, {"double.py": code, "essay.md": essay})

    def grade(self):
        self.said.clear()
        return {result.student: result for result in grade_batch(self.call, self.said.append).results}

    def give(self, student, score, comment="", check="essay-why", **more):
        """As the served page does."""
        desk = Desk(self.call, False, self.said.append)
        with open_store(self.out) as store:
            paper = next(each for each in desk.papers.values() if each.student == student)
            targets = (each["students"][0]["targets"][0] for each in desk.paper(store, paper.id)["questions"])
            target = next(each for each in targets if each["check"] == check)
            values = {"comment": comment, "time": time.time(), "is_on_result": target["tested"] is not None, **more}
            desk.save(store, [GivenMark("twice", student, check, target["answer"], score=score, **values)])

    def send(self, name, *rows, age=0):
        """A marker's file, saved so many seconds ago."""
        path = write_files(self.out / "marks", {name: TITLES + "\n".join(f"twice,{row}" for row in rows)}) / name
        os.utime(path, (time.time() - age,) * 2)

    def split(self, names, by=Sharing.STUDENT, hide_names=False):
        """For each marker, the data on their page."""
        split_marking(self.call, names, self.said.append, by, hide_names)
        return {page.stem: data_in(page.read_text("utf-8")) for page in sorted(self.out.glob("markers/*"))}


def data_in(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def dealt(pages):
    """For each marker, the students of each question."""
    return {
        marker: ["+".join(each["label"] for each in question["students"]) for question in data["questions"]]
        for marker, data in pages.items()
    }


def notes(result):
    return "\n".join(map(str, result.review))


def comments(result):
    return [check.comment for check in result.checks if check.comment]
