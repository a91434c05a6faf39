"""Runs in each browser kernel before its first cell, and stops a cell that runs or prints without end.

Such a kernel cannot be interrupted from the page. But Pyodide keeps reading an *interrupt buffer* for a signal's
number, and ours gives one ten times a second. That is a timer for all Python code, with no change to that code.
"""

import builtins
import importlib
import linecache
import re
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from autograder.kit.notebook.output import PRINTED_TOO_MUCH, OutputLimit, Stopped

SECONDS = 20  # longer than %timeit takes
WATCH = 1.0  # seconds at the end, in which we see which lines repeat
MOST_OUTPUT = 1_500_000  # characters; over the helper's own limit, which comes first in a notebook that imports it
TOOL = 4  # a number that sys.monitoring leaves free
SAVED_CODE = re.compile(r"<(.+, cell \d+)>|/drive/(?!\.)(?:.*/)?(?!highcard_)([^/]+)")
TIMER = """(pyodide, signal) => {
    let due = 0;
    pyodide.setInterruptBuffer({
        get 0() { return Date.now() < due ? 0 : ((due = Date.now() + 100), signal); },
        set 0(_) {},
    });
}"""
# Pyodide remembers each file that it has seen, and waits for ever when it asks about one that the page has deleted.
FORGET_FILES = """({ FS }) => {
    for (const first of [...FS.nameTable])
        for (let node = first; node; node = node.name_next)
            if (node.mount.mountpoint === "/drive" && !FS.isRoot(node)) FS.hashRemoveNode(node);
}"""


class CellLimits:
    def __init__(self, shell: Any, seconds: dict[str, float]) -> None:
        """`seconds` is by the assignment's folder."""
        self.shell, self.seconds = shell, seconds
        self.monitoring = vars(sys)["monitoring"]
        self.chosen = 0.0  # by %time_limit
        self.limit = self.started = 0.0
        self.running = False
        self.lines: dict[FrameType, set[int]] = {}  # that each frame has run while watched, outermost first
        self.verdict = ""
        self.output = Output(self.stop_printing)

    def install(self) -> None:
        pyodide, run_js = importlib.import_module("pyodide_js"), importlib.import_module("pyodide.code").run_js
        forget_files = run_js(FORGET_FILES)
        self.shell.events.register("pre_execute", lambda: forget_files(pyodide))
        self.shell.events.register("pre_run_cell", self.before_cell)
        self.shell.events.register("post_run_cell", self.after_cell)
        self.shell.register_magic_function(self.time_limit)
        self.monitoring.use_tool_id(TOOL, "highcard")
        self.monitoring.register_callback(TOOL, self.monitoring.events.LINE, self.on_line)
        for owner, name in (
            (self.shell.display_pub, "publish"),
            (self.shell.display_pub, "clear_output"),
            (time, "sleep"),
        ):
            setattr(owner, name, self.after_output(getattr(owner, name)))
        signal.signal(signal.SIGALRM, lambda *_: self.look())
        run_js(TIMER)(pyodide, int(signal.SIGALRM))

    def time_limit(self, line: str) -> None:
        """%time_limit 300 lets each later cell run for 300 seconds."""
        if re.fullmatch(r"[1-9]\d*", line.strip()):
            self.chosen = float(line)
        else:
            print("Give a whole number of seconds, as in: %time_limit 300")

    def before_cell(self, info: Any) -> None:
        folder = next(iter(Path.cwd().parts[2:]), "")
        self.limit = self.chosen or self.seconds.get(folder, SECONDS)
        self.output.take_over(sys.modules["pyodide_kernel"])
        builtins.input = self.input  # the kernel sets its own before each cell
        self.restart_clock()
        self.running = True

    def after_cell(self, result: Any) -> None:
        self.running = False
        self.restart_clock()
        self.output.flush()

    def restart_clock(self) -> None:
        self.started, self.lines, self.verdict = time.monotonic(), {}, ""
        self.monitoring.set_events(TOOL, 0)

    def input(self, prompt: object = "") -> str:
        self.output.flush()
        answer = self.shell.input(str(prompt))
        self.restart_clock()
        if answer == "(stopped)":  # which the page's stop button types
            self.stop("you stopped this cell.", "")
        if not isinstance(answer, str):  # the browser gives up on a request after some minutes
            self.stop("the question waited too long for an answer.", "Run the cell again.")
        return str(answer)

    def after_output(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapped(*arguments: Any, **keywords: Any) -> Any:
            self.look()
            return function(*arguments, **keywords)

        return wrapped

    def look(self) -> None:
        self.output.flush()
        if not self.running:
            return
        frames, spent = _stack(), time.monotonic() - self.started
        if any(map(_is_the_helpers, frames)):
            self.restart_clock()
        elif spent > self.limit and self.lines:
            more = f"If the cell needs more time, first run: %time_limit {self.limit * 10:g}"
            self.stop(f"this cell has run for {self.limit:g} seconds.", f"Is a loop stuck? {more}")
        elif spent > self.limit - WATCH and not self.lines:
            self.lines = {frame: set() for frame in frames if self.name(frame.f_code)}
            self.monitoring.set_events(TOOL, self.monitoring.events.LINE)

    def on_line(self, code: CodeType, line: int) -> object:
        if not self.name(code):
            return self.monitoring.DISABLE
        if self.verdict:  # again at every line, so that a bare `except:` cannot keep the loop going
            raise Stopped(self.verdict)
        self.lines.get(sys._getframe(1), set()).add(line)
        return None

    def stop_printing(self) -> None:
        self.lines = {}  # so that the line that prints is named, however near the time limit is
        self.stop(PRINTED_TOO_MUCH)

    def stop(self, why: str, advice: str = "Is a loop stuck?") -> None:
        """Names the first line of the outermost loop that is still turning, or else the line that is running."""
        frames = [frame for frame in _stack() if self.name(frame.f_code)]
        if not frames:
            return
        turning = ((frame, min(self.lines[frame])) for frame in frames if self.lines.get(frame))
        frame, line = next(turning, (frames[-1], frames[-1].f_lineno))
        text = linecache.getline(frame.f_code.co_filename, line).strip()
        said = f"Stopped at {self.name(frame.f_code)}, line {line}: {why}", text and f"    {text}", advice
        self.verdict = self.verdict or "\n".join(filter(None, said))
        self.monitoring.set_events(TOOL, self.monitoring.events.LINE)
        raise Stopped(self.verdict)

    def name(self, code: CodeType) -> str:
        """Of the cell or file that holds this code, if it is the student's."""
        if label := self.shell.compile.format_code_name(code.co_filename):
            return f"cell {label[1].removeprefix('In')}"
        if code.co_filename == "<timed exec>":
            return "the timed code"
        saved = SAVED_CODE.fullmatch(code.co_filename)
        return saved[1] or saved[2] if saved else ""


class Output:
    """Sends printed text to the page in batches, as a message for each `print` would freeze it."""

    def __init__(self, too_much: Callable[[], None]) -> None:
        self.too_much = too_much
        self.send: Callable[[str, str], None] = lambda stream, text: None
        self.stream, self.limit, self.writes = "stdout", OutputLimit(0), 0
        self.waiting: list[str] = []

    def take_over(self, kernel: Any) -> None:
        if kernel.stdout_stream.publish_stream_callback != self.write:
            self.send = kernel.stdout_stream.publish_stream_callback
        kernel.stdout_stream.publish_stream_callback = kernel.stderr_stream.publish_stream_callback = self.write
        self.limit, self.writes = OutputLimit(MOST_OUTPUT), 0

    def write(self, stream: str, text: str) -> None:
        if not self.limit.allows(text):
            self.too_much()
        if stream != self.stream:
            self.flush()
        self.stream, self.writes = stream, self.writes + 1
        self.waiting.append(text)
        if self.writes < 100:  # so that what comes before a long call is seen before it
            self.flush()

    def flush(self) -> None:
        waiting, self.waiting = self.waiting, []
        if waiting:
            self.send(self.stream, "".join(waiting))


def _is_the_helpers(frame: FrameType) -> bool:
    """A test has limits of its own, and so has the reading of the other notebooks."""
    module = str(frame.f_globals.get("__name__"))
    reading = module.startswith("_highcard_") and frame.f_code.co_qualname in ("Folder.read", "ItemImporter._load")
    return reading or module.endswith(".execute.driver")


def _stack() -> list[FrameType]:
    frames = [sys._getframe()]
    while frames[-1].f_back:
        frames.append(frames[-1].f_back)
    return frames[::-1]
