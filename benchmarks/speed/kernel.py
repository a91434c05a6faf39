"""Times visible tests in a real kernel, in a copy of the release that a student has filled in."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from jupyter_client.manager import start_new_kernel

from benchmarks.ordinary_course import write
from benchmarks.speed.race import Race
from benchmarks.speed.versions import Cost, Version
from benchmarks.speed.work import SPINS, Program, notebooks, right_programs, role, starting_with

STARTS_GAME = re.compile(r"(?m)^(if __name__ == .__main__.:\n +)?main\(\)$")


def visible_tests(race: Race) -> None:
    for game in ("poker", "blackjack", "connect4"):
        race.compare(f"the slowest test of {game}", partial(_slowest_test, game), 3)
    right = right_programs("poker")[-1]
    in_function = partial(_stuck_test, starting_with(right, "printcard.py", SPINS["counting"]), "printcard")
    race.compare("a stuck function", in_function, 1)
    in_game = partial(_stuck_test, starting_with(right, "poker.py", SPINS["retrying"]), "poker")
    race.compare("a stuck game", in_game, 1)
    race.compare("a stuck function, with every core busy twice over", partial(in_function, busy=True), 1)


def _slowest_test(game: str, version: Version) -> Cost:
    with _notebook(version, game, right_programs(game)[-1], game) as (run, tests):
        times = [run(test, "Passed") for test in tests]
    return Cost(max(times), note=f"all {len(times)} take {sum(times):.2f} s")


def _stuck_test(program: Program, notebook: str, version: Version, busy: bool = False) -> Cost:
    with _notebook(version, "poker", program, notebook) as (run, tests), _busy(2 * (os.cpu_count() or 1) * busy):
        return Cost(run(tests[0], "loop"))


@contextlib.contextmanager
def _notebook(
    version: Version, game: str, program: Program, name: str
) -> Iterator[tuple[Callable[[str, str], float], list[str]]]:
    """With its first cell and its answers run. It gives a way to time a cell, and the notebook's tests."""
    folder = shutil.copytree(version.released(game), version.new_folder() / game)
    write(folder, notebooks(folder, "ada", {file: STARTS_GAME.sub("", text) for file, text in program.items()}))
    cells = [cell for cell in json.loads(Path(folder, f"{name}.ipynb").read_bytes())["cells"] if "outputs" in cell]
    manager, client = start_new_kernel(cwd=str(folder), stderr=subprocess.DEVNULL)
    try:
        for cell in [cells[0], *(cell for cell in cells if role(cell).get("solution"))]:
            _run(client, "".join(cell["source"]), "")
        yield partial(_run, client), ["".join(cell["source"]) for cell in cells if role(cell).get("grade")]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def _run(client: Any, code: str, expected: str) -> float:
    shown: list[Any] = []
    started = time.perf_counter()
    client.execute_interactive(code, timeout=300, allow_stdin=False, output_hook=shown.append)
    seconds = time.perf_counter() - started
    outputs = str([message["content"] for message in shown if message["msg_type"] != "execute_input"])
    if expected not in outputs:
        raise RuntimeError(f"{code}\ndid not show {expected!r}: {outputs}")
    return seconds


@contextlib.contextmanager
def _busy(processes: int) -> Iterator[None]:
    spin = "import time\nend = time.time() + 300\nwhile time.time() < end: pass"
    others = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(processes)]
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()
