"""The two commands, with the words that a user types."""

import contextlib
import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from autograder.course.imports import use_course
from autograder.course.load import BUILT_IN

SCRIPTS = Path(sys.executable).parent
OURS = ("autograde", "highcard")


def command(name, *arguments):
    return [str(SCRIPTS / name), *map(str, arguments)]


def run_process(name, *arguments, env=(), cwd=None):
    """For a test that is about the process, or about what Python reads as it starts."""
    usual = {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}", "PYTHONUTF8": "1"}
    environment = os.environ | usual | dict(env)
    return subprocess.run(
        command(name, *arguments), cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=900
    )


def run_unchecked(name, *arguments, cwd=None):
    """Our own commands run in this process, as starting Python takes longer than most of them."""
    if name not in OURS:
        return run_process(name, *arguments, cwd=cwd)
    main, words = importlib.import_module(f"autograder.cli.{name}").main, [*map(str, arguments)]
    try:
        with contextlib.chdir(cwd or "."):
            done = CliRunner().invoke(main, words, catch_exceptions=False, prog_name=name)
    finally:
        use_course(BUILT_IN)  # the next command must import its course's modules afresh
    return subprocess.CompletedProcess([name, *words], done.exit_code, done.stdout, done.stderr)


def run(*words, cwd, status=0):
    """All that the command printed."""
    done = run_unchecked(*words, cwd=cwd)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def results_in(out):
    return {row["student"]: row for row in json.loads(Path(out, "results.json").read_bytes())["results"]}


def autograde(path, out, *flags, run=run_unchecked):
    done = run("autograde", path, "--out", out, *flags)
    assert done.returncode == 0, done.stdout + done.stderr
    return results_in(out)
