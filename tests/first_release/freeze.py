"""Makes `term.tar.xz` with the first release. Run it with that release's Python, as README.md shows."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from contextlib import chdir
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.batch.run import Call
from autograder.marking.session import fill_gradebook

# The release's example students, and the name of each one's hand-in. Poker's are from Canvas, and
# blackjack's from Blackboard, after the due time.
PACKED_BY_THE_HELPER = {
    "poker/ada.zip": "poker/kimada_48213_9917345_Homework7.zip",
    "poker/bo.zip": "poker/ruizbo_LATE_48377_9918802_Homework7.zip",
    "blackjack/ada.zip": "blackjack/Blackjack_ada_attempt_2027-11-04-12-00-00_Blackjack.zip",
    "blackjack/bo.zip": "blackjack/Blackjack_bo_attempt_2027-11-03-12-00-00_Blackjack.zip",
    "connect4/dana.zip": "connect4/dana.zip",
    "connect4/emeka.zip": "connect4/emeka.zip",
    "showdown/dana.zip": "showdown/dana.zip",
}
COPIED = {
    "poker/chen.zip": "poker/wuchen_48455_9918911_Homework7.zip",
    "poker/emeka.ipynb": "poker/obiemeka_48519_9919004_initdeck.ipynb",
}
ADJUSTMENTS = """student,assignment,action,value,reason
48455,poker,waive,loop poker.py:65,The loop was agreed in the lab.
bo,blackjack,waive,late,Ill on the day.
48377,poker,points,-2.5,The ranking came from Zoë's slides.
ada,blackjack,extend,1 day,Agreed in advance.
48519,poker,attempt,1,The first upload counts.
dana,connect4,teammate,Fay Noor (fnoor),Pair project.
bo,blackjack,points,1.25,A fault found in the handbook.
"""
MARKS = [  # assignment, student, notebook, check, score, extra credit, comment
    ("blackjack", "ada", "user_manual", "user_manual-quality", 6, 0.5, "Très clair."),
    ("blackjack", "ada", "technical_manual", "technical_manual-quality", 4.1, None, None),
    ("blackjack", "bo", "user_manual", "user_manual-quality", 0, None, "It does not say how to play."),
    ("blackjack", "bo", "blackjack", "check_card_val-tie", 1, None, None),
    ("connect4", "dana", "user_manual", "user_manual-quality", 5, None, None),
    ("connect4", "dana", "technical_manual", "technical_manual-quality", 5.5, None, None),
]
SHEET = """Student,ID,SIS User ID,SIS Login ID,Section,Poker (77120)
    Points Possible,,,,,50.00
"Kim, Ada",48213,007,akim7,A,
"Ruiz, Bo",48377,008,bruiz,A,
"Wu, Chen",48455,009,cwu,A,12.00
"Obi, Emeka",48519,010,eobi,B,
"Muñoz, Zoë",48600,011,zmunoz,B,
"""


def run(program, *arguments, **options):
    subprocess.run([Path(sys.executable).with_name(program), *arguments], check=True, **options)


def make_course():
    run("highcard", "init", "course", "--name", "CS 1", env=os.environ | {"TZ": "America/Los_Angeles"})
    rubric = Path("course/assignments/blackjack/rubric.toml")
    rubric.write_text(rubric.read_text().replace("# due", "due").replace("late_per_day = 0", "late_per_day = 5"))
    run("highcard", "release", "--course", "course")


def hand_in(examples):
    for example, name in (PACKED_BY_THE_HELPER | COPIED).items():
        source, target = examples / example, Path("submissions", name)
        target.parent.mkdir(parents=True, exist_ok=True)
        if example in PACKED_BY_THE_HELPER:
            desk = shutil.copytree(Path("release", target.parent.name), Path("desks", example))
            with zipfile.ZipFile(source) as work:
                for member in work.namelist():
                    (desk / Path(member).name).write_bytes(work.read(member))
            run("python", f"highcard_{target.parent.name}.py", cwd=desk)
            (source,) = desk.glob("*.zip")
        shutil.copyfile(source, target)
    shutil.rmtree("desks")


def grade():
    fill_gradebook(Call(Path("submissions"), course=Path("course")), print)  # `highcard mark`, without the server
    with Gradebook("sqlite:///grades/marking/gradebook.db") as gradebook:
        for assignment, student, notebook, check, score, extra, comment in MARKS:
            mark = gradebook.find_grade(check, notebook, assignment, student)
            mark.manual_score, mark.extra_credit, mark.needs_manual_grade = score, extra, False
            if comment:
                gradebook.find_comment(check, notebook, assignment, student).manual_comment = comment
        gradebook.db.commit()
    Path("grades/adjustments.csv").write_text(ADJUSTMENTS, encoding="utf-8")
    run("autograde", "submissions", "--course", "course")
    Path("canvas.csv").write_text(SHEET, encoding="utf-8-sig", newline="\r\n")
    run("highcard", "export", "canvas.csv", "--assignment", "poker")
    call = Path("grades/.highcard/call.json")
    call.write_text(json.dumps(json.loads(call.read_bytes()) | {"path": "submissions", "course": "course"}))


def pack(target, private):
    with tarfile.open(target, "w:xz") as archive:
        for path in sorted(Path().rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                assert not any(bytes(folder) in path.read_bytes() for folder in private), path
                archive.add(path, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False))


if __name__ == "__main__":
    checkout, target = Path(sys.argv[1]).resolve(), Path(__file__).resolve().with_name("term.tar.xz")
    if not Path(sys.modules["autograder"].__file__).is_relative_to(checkout):
        sys.exit(f"Run this with the Python in which {checkout} is installed.")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        make_course()
        hand_in(checkout / "examples" / "submissions")
        grade()
        pack(target, [checkout, Path(folder)])
