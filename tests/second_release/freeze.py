"""Makes `term.tar.xz` with the second release. Run it with that release's Python, as README.md shows."""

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

from autograder.course.game_rules import read_code
from autograder.formgrader.session import fill_gradebook, last_call

TITLES = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (submission)\n"
SHEETS = {
    "times.csv": "student,time\n48213,2027-10-05 20:00\n48377,2027-10-08 09:00\n48455,2027-10-05 21:00\n",
    "late-times.csv": "student,time\n48455,2027-10-06 10:00\n",
    "blackjack.csv": TITLES
    + 'Participant 701,Ada Kim,akim7@example.edu,Submitted,,,100.00,"Tuesday, 2 November 2027, 9:00 AM"\n'
    + 'Participant 702,Bo Ruiz,bruiz@example.edu,Submitted,,,100.00,"Thursday, 4 November 2027, 9:00 AM"\n',
    "connect4.csv": TITLES
    + 'Participant 801,Ada Kim,akim7@example.edu,Submitted,Team Red,,100.00,"Monday, 6 December 2027, 9:00 AM"\n'
    + 'Participant 803,Chen Wu,cwu@example.edu,Submitted,Team Red,,100.00,"Monday, 6 December 2027, 9:00 AM"\n',
    "canvas.csv": "Student,ID,SIS Login ID,Section,Poker (77120)\n    Points Possible,,,,50.00\n"
    '"Kim, Ada",48213,akim7,A,\n"Ruiz, Bo",48377,bruiz,A,\n"Wu, Chen",48455,cwu,B,\n"Noor, Fay",48600,fnoor,B,\n',
}
DECISIONS = {
    "roster.csv": "student,name,email,lms_id\nakim7,Ada Kim,akim7@example.edu,48213\n"
    "bruiz,Bo Ruiz,bruiz@example.edu,48377\ncwu,Chen Wu,cwu@example.edu,48455\nzm,Zoë Muñoz,,\n",
    "adjustments.csv": "student,assignment,action,value,reason\n"
    "akim7,poker,teammate,Fay Noor (fnoor),Pair project.\nbruiz,,points,1.5,A fault found in the handbook.\n"
    "*,connect4,points,1,The notebook had a typo.\n",
    "marks/ann.csv": "assignment,student,check,score,comment\n"
    "blackjack,ada-kim-701,user_manual-quality,5,Très clair.\nconnect4,team-red-12,user_manual-quality,6,\n"
    "connect4,team-red-12,technical_manual-quality,4.5,\n",
}


def run(program, *arguments, **options):
    subprocess.run([Path(sys.executable).with_name(program), *arguments], check=True, **options)


def write(folder, files):
    for name, content in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content.encode() if isinstance(content, str) else content)


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text, old
    Path(path).write_text(text.replace(old, new))


def make_course():
    run("highcard", "init", "course", "--name", "CS 2", env=os.environ | {"TZ": "America/Los_Angeles"})
    edit("course/course.toml", "name =", "slip_days = 2\nname =")
    edit("course/assignments/poker/rubric.toml", "cash = 100", "cash = 250")
    for name in ("poker", "blackjack"):
        edit(f"course/assignments/{name}/rubric.toml", "# due", "due")
        edit(f"course/assignments/{name}/rubric.toml", "late_per_day = 0", "late_per_day = 5")


def poker(*left_out):
    with zipfile.ZipFile("poker.zip", "w") as archive:
        for path in sorted(Path("course/solutions/poker").glob("[!_]*.py")):
            if path.stem not in left_out:
                archive.writestr(path.name, read_code(path.resolve()))
    content = Path("poker.zip").read_bytes()
    Path("poker.zip").unlink()
    return content


def add(files, times, *flags):
    """Each download takes the place of the one before, and none is kept."""
    write("download", files)
    run("autograde", "download", "--times", times, *flags)
    shutil.rmtree("download")


def grade(examples):
    write(".", SHEETS)
    first = {
        "kimada_48213_9917345_Homework7.zip": poker(),
        "ruizbo_LATE_48377_9918802_Homework7.zip": poker("poker"),
        "wuchen_48455_9918911_Homework7.zip": poker("poker", "calchand"),
    }
    add(first, "times.csv", "--course", "course")
    add({"parkchen_LATE_48455_9920000_Homework7.zip": poker("poker", "printcard")}, "late-times.csv", "--add")
    work = {name: (examples / f"{name}.zip").read_bytes() for name in ("blackjack/ada", "connect4/dana")}
    folders = ("Ada Kim_701", "Bo Ruiz_702")
    add({f"{who}_assignsubmission_file/a.zip": work["blackjack/ada"] for who in folders}, "blackjack.csv", "--add")
    add({"Team Red_12_assignsubmission_file/a.zip": work["connect4/dana"]}, "connect4.csv", "--add")
    write("grades", DECISIONS)
    fill_gradebook(last_call(Path("grades")), print)  # `highcard mark`, without the server
    with Gradebook("sqlite:///grades/marking/gradebook.db") as gradebook:
        mark = gradebook.find_grade("technical_manual-quality", "technical_manual", "blackjack", "ada-kim-701")
        mark.manual_score, mark.needs_manual_grade = 4, False
        gradebook.db.commit()
    run("highcard", "export", "canvas.csv")
    shutil.rmtree("grades/marking/autograded")  # made anew by each `highcard mark`


def pack(target):
    with tarfile.open(target, "w:xz") as archive:
        for path in sorted(Path().rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                archive.add(path, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False))


if __name__ == "__main__":
    checkout, target = Path(sys.argv[1]).resolve(), Path(__file__).resolve().with_name("term.tar.xz")
    if not Path(sys.modules["autograder"].__file__).is_relative_to(checkout):
        sys.exit(f"Run this with the Python in which {checkout} is installed.")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        make_course()
        grade(checkout / "examples" / "submissions")
        pack(target)
