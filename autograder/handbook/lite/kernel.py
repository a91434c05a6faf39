"""Finds JupyterLite's kernel among the extensions that are installed."""

import importlib.util
from pathlib import Path

from jupyter_core.paths import jupyter_path

from autograder.errors import UsageError

KERNEL = "@jupyterlite/pyodide-kernel-extension"


def kernel_extension() -> Path:
    folder = next((Path(each) for each in jupyter_path("labextensions", KERNEL) if Path(each).is_dir()), None)
    if not (folder and importlib.util.find_spec("jupyterlite_core")):
        raise UsageError('--browser needs JupyterLite. In highcard\'s folder, run: pip install ".[browser]"')
    return folder
