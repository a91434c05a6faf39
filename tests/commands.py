"""The two commands, run as a user runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(sys.executable).parent


def command(name, *arguments):
    return [str(SCRIPTS / name), *map(str, arguments)]


def run(name, *arguments, env=(), **options):
    options = {"capture_output": True, "text": True, "timeout": 300, "env": {**os.environ, **dict(env)}, **options}
    return subprocess.run(command(name, *arguments), **options)


def results_in(out):
    return {row["student"]: row for row in json.loads(Path(out, "results.json").read_bytes())["results"]}


def autograde(path, out, *flags, **options):
    done = run("autograde", path, "--out", out, *flags, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return results_in(out)
