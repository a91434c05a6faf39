"""Imports a course's heavy libraries in the server, so that no child has to."""

import contextlib
import importlib
import io
import sys

from autograder.sandbox.shell import warm_shell


def import_all(modules: list[str]) -> None:
    warm_shell()
    for name in modules:
        with contextlib.suppress(Exception):  # the notebook's own import will say what is wrong
            importlib.import_module(name)
    for use in (_use_matplotlib, _use_pandas):
        with contextlib.suppress(Exception):  # and so will its own first use
            use()


def _use_matplotlib() -> None:
    """The first plot loads the backend and the fonts."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.plot([1, 2])
        pyplot.title("a")
        pyplot.close()


def _use_pandas() -> None:
    """The first table loads the parser and the formats."""
    if pandas := sys.modules.get("pandas"):
        repr(pandas.read_csv(io.StringIO("a,b\nx,1\ny,")).dropna().groupby("a").sum())
