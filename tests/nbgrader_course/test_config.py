"""How a course's nbgrader config is read, and what is packed to grade it elsewhere."""

import os
import sys

import pytest
from nbgrader.converters import Autograde, GenerateAssignment

from autograder.course.config import HARMLESS, read_config
from autograder.course.files import packed, packed_digest
from autograder.course.load import load_assignment
from autograder.errors import UsageError
from benchmarks.ordinary_course import cell, notebook, write
from tests.nbgrader_course.courses import answer, plain
from tests.small_course import small_course

SOURCE = {"source/hw/hw.ipynb": notebook([answer("x = 1"), plain("assert x == 1", "test")])}


@pytest.fixture(autouse=True)
def jupyter_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(folder := tmp_path_factory.mktemp("jupyter")))
    return folder


def settings(folder, config):
    return read_config(write(folder, {"nbgrader_config.py": config}))


def test_a_config_leaves_nothing_behind(tmp_path, capsys):
    config = (
        "import beside, os, sys\nprint('Hello')\nos.chdir('/')\nsys.path.append('x')\nos.environ['TERM_NAME'] = '1'"
    )
    before = os.getcwd(), list(sys.path), dict(os.environ)
    for seconds in (11, 12):
        write(tmp_path, {"beside.py": f"SECONDS = {seconds}"})
        assert settings(tmp_path, f"{config}\nc.Execute.timeout = beside.SECONDS").timeout == seconds
    assert (os.getcwd(), sys.path, os.environ) == before
    assert not capsys.readouterr().out
    assert not (tmp_path / "__pycache__").exists()


def test_the_courses_config_overrides_jupyters(tmp_path, jupyter_folder):
    shared = "c.ExecutePreprocessor.timeout = 5\nc.NbGrader.source_directory = 'masters'"
    write(
        jupyter_folder, {"nbgrader_config.py": shared, "nbgrader_config.json": '{"ClearSolutions": {"code_stub": "?"}}'}
    )
    found = settings(tmp_path, "c.ExecutePreprocessor.timeout = 7")
    assert (found.timeout, found.source_directory, found.code_stub) == (7, "masters", "?")


def test_root_is_followed_unless_the_folder_holds_assignments(tmp_path, jupyter_folder):
    other = write(tmp_path / "other", SOURCE | {"nbgrader_config.py": "c.Execute.timeout = 9"})
    write(jupyter_folder, {"nbgrader_config.py": f"c.CourseDirectory.root = {str(other)!r}"})
    (empty := tmp_path / "empty").mkdir()
    found = load_assignment(empty, "hw")
    assert (found.folder, found.limits.check_seconds) == (other / "source/hw", 9)
    found = load_assignment(write(tmp_path / "own", SOURCE), "hw")
    assert (found.folder, found.nbgrader.passed_over) == (tmp_path / "own/source/hw", ("CourseDirectory.root",))


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ("c.AssignLatePenalties.plugin_class = 'late.PerHour'", "AssignLatePenalties.plugin_class"),
        ("c.LateSubmissionPlugin.penalty_method = 'zero'", "LateSubmissionPlugin.penalty_method"),
        ("c.Autograde.autograde_preprocessors.append('mine.Bonus')", "Autograde.autograde_preprocessors"),
        ("c.BaseConverter.post_convert_hook = print", "Autograde.post_convert_hook"),
        ("c.ExecutePreprocessor.kernel_name = 'sage'", "Execute.kernel_name"),
        ("c.IncludeHeaderFooter.header = 'gone.ipynb'", "IncludeHeaderFooter.header (there is no gone.ipynb)"),
        ("import os; os.environ['DATA_FOLDER'] = '/data'", "the environment variable DATA_FOLDER"),
    ],
)
def test_a_setting_that_could_change_a_mark_is_named(tmp_path, config, named):
    assert named in settings(tmp_path, config).passed_over


def test_other_settings_are_not_named(tmp_path):
    config = """c.Exchange.root = '/srv/exchange'
c.CourseDirectory.db_students = [dict(id='ada')]
c.LateSubmissionPlugin.penalty_method = 'none'
c.Execute.timeout = None
c.LimitOutput.max_lines = 50"""
    assert settings(tmp_path, config).passed_over == ()


def test_every_step_of_nbgraders_is_known():
    lists = [(Autograde, "sanitize_preprocessors"), (Autograde, "autograde_preprocessors")]
    lists.append((GenerateAssignment, "preprocessors"))
    steps = {step.__name__ for converter, name in lists for step in converter.class_traits()[name].default()}
    assert steps - HARMLESS.keys() == set()


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("c.Execute.timeout = 'long'", "nbgrader_config.py: timeout"),
        ("c.Autograde.exclude_overwriting = 3", "nbgrader_config.py: exclude_overwriting"),
        ("c.CourseDirectory.directory_structure = '{nbgrader_step}/{year}'", "directory_structure: must hold"),
        ("raise SystemExit('No term is set')", "nbgrader_config.py: SystemExit: No term is set"),
    ],
)
def test_a_bad_config_is_refused_with_its_cause(tmp_path, config, cause):
    with pytest.raises(UsageError, match=cause):
        settings(tmp_path, config)


def test_whatever_a_mark_rests_on_changes_the_digest(tmp_path, monkeypatch):
    config = "import os\nc.Execute.timeout = int(open('seconds').read()) + int(os.environ['EXTRA'])\n"
    config += "c.IncludeHeaderFooter.footer = 'end.ipynb'"
    write(tmp_path, SOURCE | {"nbgrader_config.py": config, "seconds": "5", "end.ipynb": notebook([])})
    monkeypatch.setenv("EXTRA", "0")
    digests = [packed_digest(load_assignment(tmp_path, "hw"))]
    for change in ({"seconds": "6"}, {"source/hw/.key": "1"}, {"end.ipynb": notebook([cell("Bye", kind="markdown")])}):
        digests.append(packed_digest(load_assignment(write(tmp_path, change), "hw")))
    monkeypatch.setenv("EXTRA", "9")
    digests.append(packed_digest(load_assignment(tmp_path, "hw")))
    assert len(set(digests)) == 5
    write(tmp_path, {"source/next/draft.ipynb": "{", "submitted/ada/hw/hw.ipynb": "{}"})
    assert packed_digest(load_assignment(tmp_path, "hw")) == digests[-1]


def test_a_highcard_course_is_packed_with_all_that_its_code_names(tmp_path):
    needed = {
        "assignments/twice/cases.py": "importlib.import_module('assignments.first.cases')\nopen(HERE / '.table')",
        "assignments/twice/.table": "1",
        "assignments/first/rubric.toml": "",
        "assignments/first/cases.py": "from solutions import twice, second",
        "assignments/second/rubric.toml": "",
        "solutions/second/answer.py": "",
        "assignments/shared.csv": "1",
        "assignments/common/words.txt": "a",
    }
    rest = {"assignments/third/rubric.toml": "", "assignments/twice/.cases.py.swp": "", "grades/results.json": ""}
    course = write(small_course(tmp_path), needed | rest)
    assert packed(load_assignment(course, "twice")).keys() & {*needed, *rest} == needed.keys()
