"""Serves nbgrader's formgrader, and nothing else of Jupyter's, on this computer alone."""

import contextlib
import os
import secrets
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from jinja2 import DictLoader

from autograder.errors import UsageError
from autograder.temporary import temporary_folder

LOOPBACK = "127.0.0.1"
HOME = "/formgrader/gradebook"
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:; frame-ancestors 'self'"
SCRIPT = Path(__file__).with_name("page.js")
STYLE = """
.rendered_html th, .rendered_html td {padding: 0.2em 0.6em}
.rendered_html table {margin-bottom: 1em}
.anchor-link, .prompt, .mark-graded {display: none !important}
.highcard-note, .highcard-refused {margin: 0.6em; clear: both}
#highcard-alarm {position: fixed; inset: auto 1em 0; z-index: 2000; font-size: 16px; font-weight: bold}
"""


def free_port(wanted: int | None) -> int:
    try:
        with socket.create_server((LOOPBACK, wanted or 0)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise UsageError(f"Cannot use port {wanted}: {os.strerror(error.errno or 0)}. Choose another --port.") from None


def serve(root: Path, port: int, open_browser: bool, ready: Callable[[str], None]) -> None:
    """Returns after Ctrl-C. `root` is the nbgrader course folder."""
    with _isolated(root):
        from jupyter_server.serverapp import ServerApp
        from nbconvert import HTMLExporter
        from nbgrader.server_extensions.formgrader import load_jupyter_server_extension
        from traitlets.config import Config

        from autograder.marking.handlers import ROUTES

        token = secrets.token_hex(24)
        settings = {
            "ip": LOOPBACK,
            "port": port,
            "port_retries": 0,
            "root_dir": str(Path.cwd()),
            "default_url": HOME,
            "open_browser": open_browser,
            "allow_root": True,
            "answer_yes": True,
            "terminals_enabled": False,
            "log_level": "CRITICAL",
            "tornado_settings": {"headers": {"Content-Security-Policy": POLICY, "Cache-Control": "no-store"}},
        }
        server: Any = ServerApp.instance(config=Config(ServerApp=settings, IdentityProvider={"token": token}))
        server.initialize([], find_extensions=False)
        server.web_app.settings["highcard_run"] = run = secrets.token_hex(8)
        server.web_app.add_handlers(".*$", ROUTES)  # the first route that fits is taken
        load_jupyter_server_extension(server)
        exporter: Any = HTMLExporter
        server.web_app.settings["nbgrader_exporter"] = exporter(
            config=server.web_app.settings["nbgrader_exporter"].config,
            extra_loaders=[DictLoader({"mathjax.html.j2": _additions(run)})],
        )
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: server.stop(from_signal=True))
        server.io_loop.add_callback(ready, f"http://{LOOPBACK}:{port}{HOME}?token={token}")
        server.start()


def _additions(run: str) -> str:
    """Our script and styles. They take the place of the marking page's fetch of MathJax from the internet."""
    html = f"<script>const HIGHCARD_RUN = '{run}';</script><script>{SCRIPT.read_text('utf-8')}</script>"
    return "{% macro mathjax() %}{% raw %}" + f"{html}<style>{STYLE}</style>" + "{% endraw %}{% endmacro %}"


@contextlib.contextmanager
def _isolated(root: Path) -> Iterator[None]:
    """The user's own Jupyter settings could name another gradebook or drop the token, so none are read."""
    environment, path = dict(os.environ), list(sys.path)
    handlers = {stop: signal.getsignal(stop) for stop in (signal.SIGINT, signal.SIGTERM)}
    with temporary_folder() as scratch, contextlib.chdir(root):
        os.environ.update(JUPYTER_NO_CONFIG="1", JUPYTER_RUNTIME_DIR=str(scratch))
        usual, tempfile.tempdir = tempfile.tempdir, str(scratch)  # Jupyter never removes its blank settings folder
        try:
            yield
        finally:
            tempfile.tempdir, sys.path[:] = usual, path
            os.environ.clear()
            os.environ.update(environment)
            for stop, handler in handlers.items():
                signal.signal(stop, handler)
