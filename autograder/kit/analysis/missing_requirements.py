"""Tells an error that comes of what this Python or its sandbox lacks from one that is the student's own."""

import dis
import errno
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from autograder.kit.analysis.spelling import is_near_miss
from autograder.kit.records.values import shorten

REFUSED = ", which the grader's sandbox refuses"
FOLDER = Path.cwd()  # where the code starts; it may move to one that it cannot read
# Two modules of the standard library drop the system's error number, and say only this.
REFUSALS_IN_WORDS = {
    "not allowed to raise maximum limit": "to change one of its limits",
    "unable to open database file": "a database outside its folder",
}
LIMITS = {errno.EFBIG: "a larger file", errno.EMFILE: "more open files"}
# What the standard library has gained and lost since Python 3.11, as far as a first course might use it.
ADDED = {
    (3, 12): "itertools.batched math.sumprod random.binomialvariate typing.override calendar.Month calendar.Day",
    (3, 13): "copy.replace math.fma os.process_cpu_count typing.ReadOnly typing.TypeIs warnings.deprecated",
    (3, 14): "annotationlib compression string.templatelib functools.Placeholder operator.is_none operator.is_not_none "
    "heapq.heapify_max heapq.heappush_max heapq.heappop_max",
}
REMOVED = {(3, 12): "asynchat asyncore distutils imp", (3, 13): "audioop cgi cgitb chunk crypt imghdr pipes telnetlib"}


def missing_requirement(error: BaseException, line: str, own_modules: Iterable[str]) -> str:
    """What the student's code needs, worded to follow "It needs". Empty if the error is its own."""
    if need := what_was_refused(error):
        return need
    if line.startswith("raise ") and not (error.__cause__ or error.__context__):
        return ""
    modules = list(own_modules)
    return next(filter(None, (_missing(each, modules) for each in _with_causes(error))), "")


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    """Libraries and students wrap an error in ones of their own."""
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _missing(error: BaseException, own_modules: Iterable[str]) -> str:
    name = _missing_name(error)
    for (major, minor), names in ADDED.items():
        if name in names.split() and sys.version_info < (major, minor):
            return f"Python {major}.{minor} or later, for {name}"
    for (major, minor), names in REMOVED.items():
        if name in names.split():
            return f"a Python before {major}.{minor}, for {name}"
    if isinstance(error, ModuleNotFoundError) and name and not _is_own(name.partition(".")[0], own_modules):
        return f"the library {name}, which is not installed here"
    if type(error) is ImportError and not name and "relative import" not in str(error):  # a library's own complaint
        return f"a part of a library that is not installed here ({shorten(' '.join(str(error).split()), 150)})"
    return ""


def _is_own(module: str, own_modules: Iterable[str]) -> bool:
    """No program can tell a library from any other missing module. Only a slip in naming one's own file is sure."""
    beside = [*(path.stem for path in FOLDER.glob("*.py")), *(path.parent.name for path in FOLDER.glob("*/*.py"))]
    return any(is_near_miss(module, step) for name in (*own_modules, *beside) for step in name.split("."))


def what_was_refused(error: BaseException | None) -> str:
    """Worded to follow "It needs"."""
    for each in _with_causes(error):
        if isinstance(each, OSError) and (wish := _wish(each)):
            return wish + REFUSED
        if each.args and type(each.args[0]) is str and each.args[0] in REFUSALS_IN_WORDS:
            return REFUSALS_IN_WORDS[each.args[0]] + REFUSED
    return ""


def refused_command(command: str) -> str:
    return f"to run `{shorten(' '.join(command.split()), 80)}`{REFUSED}"


def _wish(error: OSError) -> str:
    if type(error).__name__ in ("gaierror", "herror"):  # with no network, a host's name is simply not found
        return "a connection"
    if error.errno not in (errno.EPERM, errno.EACCES, errno.EXDEV, *LIMITS) or _was_made_up(error):
        return ""
    if error.errno in LIMITS:
        return LIMITS[error.errno]
    paths = [
        os.fsdecode(each) for each in (error.filename, error.filename2) if isinstance(each, str | bytes | os.PathLike)
    ]
    if not paths:
        return "another process, a connection or the like"
    # In the working folder it is the code's own doing, such as a file that it has made read-only.
    others = [path for path in paths if not (os.path.exists(path) and FOLDER in Path(os.path.abspath(path)).parents)]
    return f"to open {(others or paths)[0]}" if others or error.errno == errno.EPERM else ""


def _was_made_up(error: OSError) -> bool:
    """By a `raise` in a cell or a student's file, and not by the system."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None:
        return True
    code = last.tb_frame.f_code
    return dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS" and ", cell " in code.co_filename


def _missing_name(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return error.name or ""
    if isinstance(error, ImportError) and (match := re.match(r"cannot import name '(\w+)'", str(error))):
        return f"{error.name}.{match[1]}"
    if isinstance(error, AttributeError) and isinstance(error.obj, type(sys)):
        return f"{error.obj.__name__}.{error.name}"
    return ""


class Unavailable:
    """Holds the place of a name that could not be set for lack of something. Only code that uses it is stopped."""

    def __init__(self, stop: Callable[[], NoReturn]) -> None:
        self._stop = stop

    def _used(self, *_: object, **__: object) -> NoReturn:
        self._stop()

    def __getattr__(self, name: str) -> Any:
        self._stop()

    __call__ = __getitem__ = __setitem__ = __iter__ = __len__ = __contains__ = __enter__ = __exit__ = _used
    __str__ = __format__ = __add__ = __radd__ = __mul__ = __rmul__ = __mod__ = __index__ = _used
