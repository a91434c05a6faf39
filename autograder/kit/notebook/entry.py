"""The names that a helper file gives to students. The rest is imported on demand, as a sandbox has no use for it."""

import contextlib
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.kit.execute.console import Screen
from autograder.kit.records.plan import Plan
from autograder.kit.records.source import DataFile
from autograder.kit.testing.session import ACTIVE

if TYPE_CHECKING:
    from autograder.kit.notebook.folder import Folder
    from autograder.kit.notebook.visible_tests import Kernel

# `check` and `hand_in` are not told where they run, so `start` leaves that here.
_started: "list[tuple[Folder, Kernel | None]]" = []


def start(module_name: str) -> None:
    """The last line of an assignment's helper file."""
    helper = sys.modules[module_name]
    vars(helper)["robot"] = helper  # so that a notebook can import every word that its tests use as one name
    if "." in module_name or any(folder.helper is helper for folder, _ in _started):
        return  # the grader and hidden tests bring their own session
    from autograder.kit.notebook.folder import Folder
    from autograder.kit.notebook.handin import run_visible_test
    from autograder.kit.notebook.output import Stopped
    from autograder.kit.notebook.visible_tests import Kernel

    path = Path(helper.__file__ or "").resolve()
    if "__plan__" in vars(helper):
        folder = Folder(path.parent, Plan(helper.__plan__), helper, [*map(DataFile._make, helper.__data__)])
    else:  # not a release: an instructor's source notebook, or stock nbgrader
        plan, place, data = importlib.import_module("autograder.course.instructor_kernel").locate(path)
        folder = Folder(place, plan, helper, data)
    sys.modules.setdefault(folder.plan.helper, helper)
    vars(helper).update(  # for pytest, and for `highcard verify`
        _hand_in=_hand_in,
        visible_tests=lambda: [test.title for test in folder.plan.tests],
        run_visible_test=lambda title: run_visible_test(folder, title),
    )
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    _started.append((folder, Kernel(shell, folder) if shell and module_name != "__main__" else None))
    if module_name == "__main__":
        try:
            hand_in()
        except Stopped as stop:
            sys.exit(str(stop))


@contextlib.contextmanager
def check(title: str) -> Iterator[None]:
    """One test. The title starts with its item's name and a colon."""
    if ACTIVE.get():  # whoever started that session reports the outcome
        yield
    elif _started and (kernel := _place()[1]):
        with kernel.check(title):
            yield
    else:
        raise RuntimeError("Run this test in its notebook, or run all the tests with hand_in().")


def hand_in() -> None:
    """Checks the saved files and packs them. Save every notebook first."""
    _hand_in()


def _hand_in() -> bool:
    """Is all well?"""
    from autograder.kit.notebook.handin import check_and_pack
    from autograder.kit.notebook.output import quiet_stop

    with quiet_stop("\nYou stopped hand_in(), so no ZIP was made or changed."):
        return check_and_pack(_place()[0])


def _place() -> "tuple[Folder, Kernel | None]":
    if isinstance(sys.stdout, Screen):
        raise RuntimeError("Tests cannot be started by code that is itself being tested.")
    return _started[-1]
