"""A Python environment that has our libraries but not this project, made without downloading anything."""

import sysconfig
import venv
from pathlib import Path

OURS = ("autograder", "assignments", "solutions")
SLOW_EXTRAS = ("debugpy", "jedi", "rfc3987_syntax")  # Jupyter imports these if it finds them, and no test uses them


def environment_without_the_project(folder):
    """Returns its scripts folder."""
    venv.create(folder, symlinks=True)
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if (
            "highcard" not in entry.name
            and entry.name not in (*OURS, *SLOW_EXTRAS, "__pycache__")
            and entry.suffix != ".pth"
        ):
            Path(paths["purelib"], entry.name).symlink_to(entry)
    return Path(paths["scripts"])
