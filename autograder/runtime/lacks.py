"""Tells an error that comes of what this Python or its sandbox lacks from one that is the student's own."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

# No program can tell a library from a misspelling, or from a file of the student's that was not handed in. So a missing
# module is taken for a library only if it is one of these, or the student's code has a line that installs it.
LIBRARIES = frozenset(
    """
    PIL PyQt5 PyQt6 PySide6 alive_progress altair ansi ansicolors ansimarkup arrow art asciimatics attr attrs beartype
    beautifultable bitarray blessed blessings bokeh boltons bs4 cachetools chalk click clint clrprint colorama colored
    colorist colorful coloredlogs colorlog colors colr colorit console cowsay cprint crayons customtkinter cv2 cython
    cytoolz dateutil deuces dotenv easygui emoji emojis eval7 faker flask funcy getch getkey gmpy2 google graphviz halo
    humanize hypothesis icecream inflect inquirer InquirerPy ipycanvas ipyevents ipykernel ipynb ipytest ipythonblocks
    ipywidgets jax joblib jupyter_core keyboard kivy line_profiler loguru matplotlib memory_profiler more_itertools
    mpmath nbformat networkx nltk nose num2words numba numpy openpyxl pandas pendulum phevaluator pick playsound plotext
    plotly pokerkit polars prettytable progress progressbar prompt_toolkit psutil pydantic pydealer pyfiglet pygame
    pyglet pygments pyinputplus pympler pynput pyperclip pystyle pytest pyttsx3 pytz questionary readchar regex requests
    rich scipy seaborn simple_chalk simple_colors six sklearn sortedcontainers statsmodels streamlit sty sympy tabulate
    tensorflow termcolor terminaltables texttable textual toml toolz torch tqdm treys typeguard typer typing_extensions
    unidecode wcwidth yachalk yaml yaspin
    """.split()  # noqa: SIM905
)
# What the standard library has gained and lost since Python 3.11, as far as a first course might use it.
ADDED = {
    (3, 12): "itertools.batched math.sumprod random.binomialvariate typing.override calendar.Month calendar.Day",
    (3, 13): "copy.replace math.fma os.process_cpu_count typing.ReadOnly typing.TypeIs warnings.deprecated",
    (3, 14): "annotationlib compression string.templatelib functools.Placeholder operator.is_none operator.is_not_none "
    "heapq.heapify_max heapq.heappush_max heapq.heappop_max",
}
REMOVED = {(3, 12): "asynchat asyncore distutils imp", (3, 13): "audioop cgi cgitb chunk crypt imghdr pipes telnetlib"}


def what_is_lacking(error: BaseException, line: str, code: Iterable[str]) -> str:
    """What the student's code needs, worded to follow "It needs". Empty if the error is its own."""
    if line.startswith("raise "):
        return ""
    if isinstance(error, PermissionError) and _is_refusal(error):
        wish = f"to open {error.filename}" if error.filename else "another process, a connection or the like"
        return f"{wish}, which the grader's sandbox refuses"
    name = _missing_name(error)
    for (major, minor), names in ADDED.items():
        if name in names.split() and sys.version_info < (major, minor):
            return f"Python {major}.{minor} or later, for {name}"
    for (major, minor), names in REMOVED.items():
        if name in names.split():
            return f"a Python before {major}.{minor}, for {name}"
    if not isinstance(error, ModuleNotFoundError) or not name.isidentifier():
        return ""
    installs = re.compile(rf"\b(?:pip3?|conda|mamba) install\b.*[ '\"-]{name.replace('_', '[-_]')}\b", re.IGNORECASE)
    if name in LIBRARIES or name in sys.stdlib_module_names or any(map(installs.search, code)):
        return f"the library {name}, which is not installed here"
    return ""


def _missing_name(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return error.name or ""
    if isinstance(error, ImportError) and (match := re.match(r"cannot import name '(\w+)'", str(error))):
        return f"{error.name}.{match[1]}"
    if isinstance(error, AttributeError) and isinstance(error.obj, type(sys)):
        return f"{error.obj.__name__}.{error.name}"
    return ""


def _is_refusal(error: PermissionError) -> bool:
    """Other people's files are no part of a hand-in, so to be kept from one is the student's own failure."""
    if error.errno not in (errno.EPERM, errno.EACCES):
        return False
    if not isinstance(error.filename, str | bytes):
        return True
    return not os.path.exists(path := os.path.realpath(os.fsdecode(error.filename))) or path.startswith(
        ("/dev", "/sys")
    )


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
