"""An IPython shell that shows nothing. IPython is slow to import, so only a course with plain cells does that."""

import functools
import os
import re
import site
import sys
import tempfile
from types import ModuleType
from typing import Any, NoReturn

from autograder.kit.execute.console import do_nothing, leave
from autograder.kit.execute.pauses import finish

IPYTHON_SIGNS = re.compile(r"[%?!]|^\s*[,;/]")


@functools.cache
def warm_shell() -> Any:
    """The server makes it, so that no child has to."""
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.text import SList
    from traitlets.config import Config

    os.environ |= {"NBGRADER_EXECUTION": "autograde", "MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    config = Config(HistoryManager={"enabled": False}, DisplayFormatter={"active_types": ["text/plain"]})

    # Libraries know a notebook by these three signs. Without them, one such as tqdm draws on standard error.
    class ZMQInteractiveShell(InteractiveShell):
        pass

    config.IPKernelApp = Config()
    sys.modules["ipykernel.zmqshell"] = ModuleType("ipykernel.zmqshell")  # the real one is slow to import
    vars(sys.modules["ipykernel.zmqshell"])["ZMQInteractiveShell"] = ZMQInteractiveShell

    with tempfile.TemporaryDirectory() as folder:
        shell: Any = ZMQInteractiveShell.instance(config=config, ipython_dir=folder)
    results, enable_matplotlib, as_text = (
        shell.displayhook,
        shell.enable_matplotlib,
        shell.displayhook.compute_format_data,
    )

    def note_error(exc_tuple: Any = None, *_: object, **__: object) -> None:
        shell.error = shell.error or (exc_tuple or sys.exc_info())[1]

    def refuse(command: str, *_: object, **__: object) -> Any:
        shell.skip_command(command)
        return SList([])

    def refuse_script(line: str, cell: str) -> None:
        shell.skip_command(cell)

    def expand_magics(lines: list[str], expand: Any = shell.input_transformer_manager.do_token_transforms) -> Any:
        """IPython's tokenizer is slow, and most cells hold none of the signs that its syntax needs."""
        return expand(lines) if any(map(IPYTHON_SIGNS.search, lines)) else lines

    shell.input_transformer_manager.do_token_transforms = expand_magics
    shell.showtraceback, shell.showsyntaxerror = note_error, lambda *_, **__: note_error()
    shell.getoutput, shell.system = refuse, lambda command: refuse(command) or None
    shell.enable_gui, shell.enable_matplotlib = do_nothing, lambda gui=None: enable_matplotlib("inline")
    shell._format_exception_for_storage = lambda error: {}  # for its history, in colour: slower than a whole notebook
    shell.ask_exit, shell.loop_runner = leave, finish
    shell.compile.get_code_name = lambda *_, **__: shell.label
    shell.display_pub.publish = shell.display_pub.clear_output = do_nothing
    results.write_output_prompt = results.write_format_data = results.finish_displayhook = do_nothing
    # Only a test's last value is turned into text, since an error in that fails it.
    results.compute_format_data = lambda value: as_text(value) if shell.is_test else ({}, {})
    site.sethelper()
    shell.label, shell.is_test = "<start>", False  # of the cell to run
    shell.error = None  # the first that Jupyter would have shown
    shell.skip_command = do_nothing  # is told of each shell command, since none is run
    for name in ("script", *shell.find_cell_magic("script").__self__.script_magics):
        shell.register_magic_function(refuse_script, "cell", name)
    shell.run_cell("%%capture\n%time pass")  # the first cell is slow, and magics are loaded on first use
    shell.find_line_magic("matplotlib")
    return shell


def no_typing(*_: object) -> NoReturn:
    from IPython.core.error import StdinNotImplementedError

    raise StdinNotImplementedError("nobody is there to type an answer")
