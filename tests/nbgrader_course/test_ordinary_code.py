"""Everyday code that a sandbox could get in the way of. Real nbgrader and `autograde` mark the same course."""

import gzip
import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from benchmarks.ordinary_course import cell, notebook, write
from tests.commands import run
from tests.grader import told
from tests.nbgrader_course.courses import answer, grade, plain

# For each kind of code: an answer, and its test.
RUNS = {
    "kmeans": (
        "from sklearn.cluster import KMeans\nlabels = KMeans(2, n_init=2).fit([[0], [1], [9]]).labels_",
        "assert labels[0] == labels[1] != labels[2]",
    ),
    "all_cores": (
        "from sklearn.linear_model import LinearRegression\nfrom sklearn.model_selection import cross_val_score\n"
        "def scores():\n"
        "    return cross_val_score(LinearRegression(), [[n] for n in range(9)], range(9), cv=3, n_jobs=2)",
        "assert min(scores()) > 0.99",
    ),
    "excel": ("import pandas as pd\nsheet = pd.read_excel('table.xlsx')", "assert [*sheet.a] == [1, 2]"),
    "user": ("import getpass\ndef user():\n    return getpass.getuser()", "assert user()"),
    "machine": (
        "import os, platform, psutil\nfacts = os.cpu_count(), platform.system(), psutil.Process().memory_info().rss",
        "assert all(facts)",
    ),
    "touch": ("from pathlib import Path\nPath('new').touch()", "assert Path('new').exists()"),
    "attributes": (
        "import os, shutil\nopen('a', 'w').close()\nos.chmod('a', 0o640)\nos.utime('a', (5, 7))\n"
        "shutil.copy2('a', 'b')",
        "assert (os.stat('b').st_mode & 0o777, os.stat('b').st_mtime) == (0o640, 7)",
    ),
    "progress": (
        "from tqdm.auto import tqdm\ndef total():\n    return sum(tqdm(range(4)))",
        "assert total() == 6",
    ),
    "threads": (
        "from multiprocessing.dummy import Pool\ndef sizes():\n    with Pool(20) as pool:\n"
        "        return pool.map(abs, [-1, -2])",
        "assert sizes() == [1, 2]",
    ),
    "our_zip": ("import zipfile\nours = zipfile.ZipFile('ours.zip').read('a.txt')", "assert ours == b'ours'"),
    "own_zip": ("import zipfile\nown = zipfile.ZipFile('data/own.zip').read('a.txt')", "assert own == b'own'"),
    "own_gzip": ("import gzip\nrows = gzip.open('rows.csv.gz').read()", "assert rows == b'1,2'"),
    "eq_text": (
        "class Size:\n    def __eq__(self, other):\n        return isinstance(other, Size) or 'Not a size'",
        "assert Size() == Size()\nassert [Size()] == [Size()]",
    ),
    "eq_counts": (
        "class Key:\n    asked = 0\n    def __eq__(self, other):\n        Key.asked += 1\n        return other is self",
        "key = Key()\nassert key == key\nassert Key.asked == 1",
    ),
    "reload": (
        "import importlib, tools\ntools.SIZE = 0\nimportlib.reload(tools)",
        "assert tools.SIZE == 3",
    ),
}
# These need what the sandbox refuses, in a notebook each. nbgrader passes them all.
REFUSED = {
    "bash": ("%%bash\necho 2 > two", "import os\nassert os.path.exists('two')"),
    "bash_result": ("%%bash --out said\necho 2", "assert said == '2\\n'"),
    "changes": ("open('log', 'w').write('1')\n!echo 2 >> log", "assert open('log').read() == '12\\n'"),
    "output": ("lines = !echo 2\nfirst = ''.join(lines)", "assert first == '2'"),
    "stub": ("import subprocess\nsaid = None\nsaid = subprocess.check_output(['echo'])", "assert said == b'\\n'"),
    "caught": (
        "import os\ndef say():\n    try:\n        return os.popen('echo').read()\n    except:\n        return ''",
        "assert say() == '\\n'",
    ),
    "processes": (
        "from multiprocessing import get_context\n"
        "with get_context('fork').Pool(1) as pool:\n    x = pool.map(abs, [-1])",
        "assert x == [1]",
    ),
}
UNRELATED = [answer("def double(n):\n    return 3 * n", "wrong"), plain("assert double(1) == 2", "wrong-test")]


def zipped(text):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", text)
    return content.getvalue()


def cells_of(kinds):
    return [each for id, (code, test) in kinds.items() for each in (answer(code, f"{id}-answer"), plain(test, id))]


def notebooks():
    late_import = "def line():\n    from sklearn.linear_model import LinearRegression\n    return LinearRegression()"
    saves = "import os\nos.mkdir('out')\nos.remove('spent.txt')\nopen('out/n', 'w').write('7')"
    reads = (
        "import os\nassert (open('out/n').read(), open('m').read(), os.path.exists('spent.txt')) == ('7', '8', False)"
    )
    return {
        "runs": {
            "1 no tests": [answer("open('m', 'w').write('8')", "m")],
            "2 writes": [*cells_of(RUNS), *UNRELATED, answer(saves, "saves")],
            "3 reads": [plain(reads, "earlier_files")],
        },
        # The course's own notebook does not name this library, so the sandbox has not imported it in advance.
        "late": {"late": cells_of({"late_import": (late_import, "assert line().fit_intercept")})},
        **{id: {id: [*cells_of({id: kind}), *UNRELATED]} for id, kind in REFUSED.items()},
    }


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """nbgrader's scores and ours, by assignment and cell; and our results."""
    import pandas  # slow, and only a journey needs it

    course = tmp_path_factory.mktemp("course")
    pandas.DataFrame({"a": [1, 2]}).to_excel(table := io.BytesIO())
    released = {"table.xlsx": table.getvalue(), "ours.zip": zipped("ours"), "ours.7z": b"7z\xbc\xaf", "spent.txt": b""}
    own = {"data/own.zip": zipped("own"), "rows.csv.gz": gzip.compress(b"1,2"), "tools.py": b"SIZE = 3"}
    write(course, {"nbgrader_config.py": "c.Execute.timeout = 60"})
    for name, books in notebooks().items():
        for book, cells in books.items():
            stubs = [cell("pass", each["metadata"]["nbgrader"]["grade_id"], solution=True) for each in cells]
            source = [
                stub if each["metadata"]["nbgrader"]["solution"] else each
                for each, stub in zip(cells, stubs, strict=True)
            ]
            write(course / "source" / name, {f"{book}.ipynb": notebook(source)})
            write(course / "submitted/ada" / name, {f"{book}.ipynb": notebook(cells)})
    for folder, files in (("source/runs", released), ("submitted/ada/runs", released | own)):
        for path, content in files.items():
            (course / folder / path).parent.mkdir(exist_ok=True)
            (course / folder / path).write_bytes(content)
    run("nbgrader", "generate_assignment", "*", cwd=course)
    run("nbgrader", "autograde", "*", cwd=course)
    run("autograde", "submitted", "--course", ".", "--jobs", 1, cwd=course)
    query = """
        SELECT a.name, c.name, g.auto_score FROM grade g JOIN base_cell c ON c.id = g.cell_id
        JOIN notebook n ON n.id = c.notebook_id JOIN assignment a ON a.id = n.assignment_id"""
    with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        theirs = {(name, id): score for name, id, score in gradebook.execute(query)}
    found = {each["assignment"]: each for each in json.loads((course / "grades/results.json").read_bytes())["results"]}
    return theirs, {(name, check["id"]): check for name in found for check in found[name]["checks"]}, found


@pytest.mark.parametrize("key", [*(("runs", id) for id in (*RUNS, "earlier_files")), ("late", "late_import")], ids=str)
@pytest.mark.journey
def test_it_gets_nbgraders_full_marks(graded, key):
    theirs, ours, _ = graded
    assert (theirs[key], ours[key]["earned"]) == (1, 1), ours[key]["lines"]


@pytest.mark.parametrize("id", REFUSED)
@pytest.mark.journey
def test_what_is_refused_stays_open_with_its_cause(graded, id):
    theirs, ours, _ = graded
    assert (theirs[id, id], ours[id, id]["state"]) == (1, "error")
    assert "sandbox refuses" in dict(ours[id, id]["lines"])["Cause"]


@pytest.mark.parametrize("name", ["runs", *REFUSED])
@pytest.mark.journey
def test_a_wrong_answer_beside_it_still_fails(graded, name):
    theirs, ours, _ = graded
    assert (theirs[name, "wrong-test"], ours[name, "wrong-test"]["state"]) == (0, "failed")


def test_an_item_of_a_library_that_is_missing_leaves_its_test_open(tmp_path):
    cells = [answer("import pandas"), plain("pandas.DataFrame().to_parquet(engine='fastparquet')", "test")]
    assert "fastparquet" in told(grade(tmp_path, cells, {"ada": cells}, config="")["ada"], "test")["Cause"]


@pytest.mark.journey
def test_archives_of_data_are_nothing_to_review(graded):
    result = graded[2]["runs"]
    assert (result["review"], result["repairs"]) == ([], [])
