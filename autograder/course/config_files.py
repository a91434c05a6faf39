"""Runs a course's nbgrader config files, as the `nbgrader` command would in the course's folder."""

import contextlib
import importlib
import io
import os
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NamedTuple

from autograder.errors import UsageError

CONFIG = "nbgrader_config.py"


class Configured(NamedTuple):
    sections: dict[str, dict[str, Any]]  # by the name of the class that reads them
    variables: list[str]  # those of the environment that were set, which nbgrader's kernels would inherit


def run_config_files(*folders: Path) -> Configured:
    """Those of Jupyter's own config folders, and then of these. A later file overrides an earlier one."""
    from jupyter_core.paths import jupyter_config_path

    jupyters = [Path(folder) for folder in reversed(jupyter_config_path())]
    stems = [folder / "jupyter_config" for folder in jupyters]
    stems += [folder / "nbgrader_config" for folder in (*jupyters, *folders)]
    paths = [stem.with_suffix(ending).absolute() for stem in stems for ending in (".py", ".json")]
    paths = [path for path in paths if os.path.isfile(path)]
    if not paths:
        return Configured({}, [])

    from traitlets.config.loader import Config, JSONFileConfigLoader, PyFileConfigLoader

    config, environment = Config(), dict(os.environ)
    with _as_if_started_in(folders[0]):
        for path in paths:
            loader = PyFileConfigLoader if path.suffix == ".py" else JSONFileConfigLoader
            try:
                config.merge(loader(path.name, str(path.parent)).load_config())
            except (Exception, SystemExit) as error:
                raise UsageError(f"{path}: {type(error).__name__}: {error}") from None
        variables = sorted(name for name, value in os.environ.items() if environment.get(name) != value)
    return Configured({name: dict(keys) for name, keys in config.items() if isinstance(keys, Config)}, variables)


@contextlib.contextmanager
def _as_if_started_in(folder: Path) -> Iterator[None]:
    """A config may import a module beside it, open a file there, or print. None of that outlasts the block."""
    path, modules, environment = list(sys.path), set(sys.modules), dict(os.environ)
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(folder.absolute()))
    importlib.invalidate_caches()
    try:
        with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, wrote_bytecode
        os.environ.clear()
        os.environ.update(environment)
        _forget_local_modules(sys.modules.keys() - modules)


def _forget_local_modules(names: set[str]) -> None:
    """Libraries stay imported. The course's own modules may be edited, or share a name with another course's."""
    from_files = {name for name in names if "." not in name and hasattr(sys.modules[name], "__file__")}
    elsewhere = [entry for entry in sys.path if os.path.abspath(entry) != os.getcwd()]
    local = {name for name in from_files if not PathFinder.find_spec(name, elsewhere)}
    for name in names:
        if name.partition(".")[0] in local:
            del sys.modules[name]
