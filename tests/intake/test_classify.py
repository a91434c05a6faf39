"""Who the students are, in layouts whose names tell nothing."""

import pytest

from autograder.intake import find_hand_ins
from tests.built_in import assignment
from tests.files import write_files, zipped
from tests.intake.hand_ins import COURSE, FUNCTIONS, TWENTY_ONE, function, game, poker_scripts, under

RULES = "".join(map(function, FUNCTIONS))
GAME = game(*FUNCTIONS)
ONE_FILE = RULES + GAME
WORK = poker_scripts()
BLACKJACK = {"blackjack.py": "".join(map(function, TWENTY_ONE))}


def signed(files, name="Ada Kim"):
    return {path: f"# Name: {name}\n# Email: akim7@example.edu\n{text}" for path, text in files.items()}


def students(folder, name, files, packed=False):
    """In a folder called `name`, or in a ZIP."""
    write_files(folder, {f"{name}.zip": zipped(files)} if packed else under(name, files))
    with find_hand_ins(folder / (f"{name}.zip" if packed else name), COURSE) as hand_ins:
        return [each.author.student for each in hand_ins]


ONE_STUDENT = {
    "a file named for what is in it": {"cards.py": "cards = []\n" + ONE_FILE},
    "a short form of the title": {"HW 07.py": ONE_FILE},
    "and a report": {"cards.py": "cards = []\n" + ONE_FILE, "bericht.pdf": "%PDF"},
    "a signed file": signed({"spiel.py": ONE_FILE}),
    "a signed folder": signed(under("Quellcode", WORK)),
    "a signed ZIP": {"abgabe.zip": zipped(signed(WORK))},
    "signed drafts": signed(under("entwurf", WORK) | under("fertig", WORK)),
    "signed backups": signed(WORK | under("alt", WORK) | under("älter", WORK)),
    "a helper": {"juego.py": "import ayuda\n" + ONE_FILE, "ayuda.py": "X = 1"},
    "a package": {"jeu.py": "from outils.regles import *\n" + GAME, "outils/regles.py": RULES},
    "tests": under("源码", WORK) | {"测试/试.py": "from calchand import calchand"},
    "pictures": under("codigo", WORK) | {"fotos/a.png": "x"},
    "a manual": under("programm", BLACKJACK) | {"doku/user_manual.md": "How to play"},
    "a folder a week": under("semana 1", WORK) | under("semana 2", BLACKJACK),
    "a folder a day": under("2026-10-04", WORK) | under("2026-10-05 2341", WORK),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("layout", ONE_STUDENT)
def test_one_student(tmp_path, layout, packed):
    assert students(tmp_path, "ada", ONE_STUDENT[layout], packed) == ["ada"]


@pytest.mark.parametrize("layout", ONE_STUDENT)
def test_she_is_no_section_of_a_class(tmp_path, layout):
    assert students(tmp_path, "k", under("ada", ONE_STUDENT[layout]) | under("bo", WORK)) == ["ada", "bo"]


@pytest.mark.parametrize("name", ["ada", "Kim, Ada", "adakim", "kim_ada", "akim7"])
def test_a_header_gives_her_name_in_many_forms(tmp_path, name):
    assert students(tmp_path, name, signed({"spiel.py": ONE_FILE})) == [name]


@pytest.mark.parametrize(
    ("name", "text"),
    [("max", "x = max(1, 2)\n"), ("jack", 'x = "Jack"  # jack\n'), ("jack", "# Name: Jack Oh\nJACK = 11\n")],
)
def test_a_lone_file_may_still_be_named_for_its_student(tmp_path, name, text):
    assert students(tmp_path, "late", {f"{name}.py": text + ONE_FILE}) == [name]


@pytest.mark.parametrize(("file", "student"), [("cards.py", "ada"), ("Deck.py", "ada"), ("bo.py", "bo")])
def test_a_lone_file_that_is_named_for_a_variable_of_the_notebooks_is_no_student(tmp_path, file, student):
    write_files(tmp_path / "ada", {file: ONE_FILE})
    with find_hand_ins(tmp_path / "ada", [assignment("poker")]) as hand_ins:
        assert [each.author.student for each in hand_ins] == [student]


def zips(*names):
    return {f"{name}.zip": zipped(WORK) for name in names}


def folders(*names):
    return {f"{name}/{path}": text for name in names for path, text in WORK.items()}


def lone_files(*names):
    return {f"{name}.py": ONE_FILE for name in names}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("kind", [zips, folders, lone_files])
def test_sections_have_any_names(tmp_path, kind, packed):
    first, second, weekly = (
        kind("ada", "bo"),
        kind("cy", "di"),
        {"ada.zip": zipped(BLACKJACK), "bo.zip": zipped(BLACKJACK)},
    )
    layouts = [
        under("mañana", first) | under("tarde", second),
        {"mañana.zip": zipped(first), "tarde.zip": zipped(second)},
        under("Gruppe A/poker", first) | under("Gruppe B/poker", second),
        under("poker/Gruppe A", first) | under("poker/Gruppe B", second),
        under("Woche 1", first | second) | under("Woche 2", weekly),
        under("matin", kind("ada", "bo", "cy")) | under("retard", kind("di")),
        under("matin", kind("ada", "bo", "cy")) | zips("di"),
        under("poker", kind("ada", "bo", "cy")) | {"blackjack/di.zip": zipped(BLACKJACK)},
    ]
    found = [students(tmp_path, f"k{number}", files, packed) for number, files in enumerate(layouts)]
    assert found == [["ada", "bo", "cy", "di"]] * len(layouts)


@pytest.mark.parametrize(
    "files",
    [
        under("ada", lone_files("v1", "v2")) | under("bo", lone_files("v1", "v2")),
        under("ada", lone_files("ada_1", "ada_2")) | under("bo", lone_files("bo_1", "bo_2")),
        under("ada", zips("alt", "neu")) | under("bo", zips("fertig")),
        under("ada", signed(lone_files("a", "b"), "A. K.")) | under("bo", signed(lone_files("c", "d"), "B. R.")),
    ],
)
def test_drafts_are_no_students(tmp_path, files):
    assert students(tmp_path, "k", files) == ["ada", "bo"]


@pytest.mark.parametrize("packed", [False, True])
def test_files_that_answer_nothing_are_each_listed(tmp_path, packed):
    assert students(tmp_path, "k", {"ada.py": "print(1)", "bo.py": "print(2)"}, packed) == ["ada", "bo"]
