"""What the build of the browser's notebooks says, and what it refuses. None of this needs a real Pyodide."""

import io
import json
import tarfile

import pytest

from autograder.errors import UsageError
from autograder.handbook import lite
from autograder.handbook.leaks import Secrets
from tests.built_in import assignment, solved_notebooks

pytest.importorskip("jupyterlite_pyodide_kernel", reason="JupyterLite is not installed")


def archive(path, python, cut=0):
    lock = json.dumps({"info": {"python": python}, "packages": {}}).encode()
    with tarfile.open(path, "w:bz2") as packed:
        for name in ("pyodide.mjs", "pyodide-lock.json"):
            entry = tarfile.TarInfo(f"pyodide/{name}")
            entry.size = len(lock)
            packed.addfile(entry, io.BytesIO(lock))
    path.write_bytes(path.read_bytes()[: -cut or None])
    return path


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path, "does not exist"),
        (lambda path: path.parent, "not a whole Pyodide archive"),
        (lambda path: archive(path, "3.14.2", cut=40), "not a whole Pyodide archive"),
        (lambda path: archive(path, "3.12.1"), "holds Python 3.12.1"),
        (lambda path: archive(path, "3.14.2"), "lacks micropip"),
    ],
)
def test_a_bad_archive_is_refused_with_the_way_to_make_one(tmp_path, make, cause):
    with pytest.raises(UsageError, match=f"{cause}.*python -m autograder.handbook.lite.pyodide"):
        lite.add_notebooks([assignment("poker")], tmp_path, make(tmp_path / "p.tar.bz2"), print)
    assert not (tmp_path / "lite").exists()


def test_without_an_archive_the_build_says_where_python_comes_from_and_its_files_are_searched(tmp_path):
    course, said = [assignment("showdown")], []
    lite.add_notebooks(course, tmp_path, None, said.append)
    assert "not this site" in said[0]
    assert [path.name for path in (tmp_path / "lite/files").iterdir()] == ["showdown"]
    page = json.loads((tmp_path / "lite/jupyter-lite.json").read_bytes())["jupyter-config-data"]
    assert {each["name"] for each in page["federated_extensions"]} == {"highcard", lite.build.KERNEL}

    leak = "lite/files/showdown/showdown.ipynb"
    (tmp_path / leak).write_text(json.dumps(solved_notebooks("showdown")["showdown.ipynb"]))
    assert {file for file, _ in Secrets(course).found_in(tmp_path).values()} == {leak}


def test_the_setup_page_gives_each_limit_on_a_cell():
    assert "after 20 seconds**" in lite.setup_text([assignment("poker")])
    assert "after 20 seconds (120 in *The showdown*)" in lite.setup_text([assignment("poker"), assignment("showdown")])
