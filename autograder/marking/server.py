"""Serves the marking page on this computer alone, to whoever has the token."""

import asyncio
import json
import logging
import os
import secrets
import signal
import socket
import sqlite3
import threading
import webbrowser
from collections.abc import Callable
from typing import Any

from tornado import web
from tornado.httpserver import HTTPServer

from autograder.errors import UsageError
from autograder.gradebook.given_marks import GivenMark
from autograder.gradebook.store import Store
from autograder.marking.desk import Desk
from autograder.reports.wording import one_line
from autograder.storage import from_plain

LOOPBACK = "127.0.0.1"
HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Frame-Options": "DENY"}
REFUSALS = {403: "Open the address that `highcard mark` printed last.", 404: "That is gone. Reload the page."}


def listen(port: int, or_any: bool = False) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        if or_any:
            return listen(0)
        raise UsageError(f"Cannot use port {port}: {os.strerror(error.errno or 0)}. Choose another --port.") from None


def serve(desk: Desk, store: Store, listener: socket.socket, open_browser: bool, ready: Callable[[str], None]) -> None:
    """Returns after Ctrl-C."""
    token = secrets.token_hex(24)
    url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
    routes: Any = [("/", Home), (r"/pane/([\w-]+)", Pane), (r"/paper/(\w+)", OnePaper), ("/marks", Marks)]
    logging.getLogger("tornado.access").disabled = True  # it would print the token

    async def run() -> None:
        server, stopped = HTTPServer(web.Application(routes, desk=desk, store=store, token=token)), asyncio.Event()
        listener.setblocking(False)
        server.add_socket(listener)
        loop = asyncio.get_running_loop()
        for number in usual:
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
        ready(url)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        await stopped.wait()
        server.stop()
        await server.close_all_connections()

    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        asyncio.run(run())
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


class Handler(web.RequestHandler):
    def initialize(self) -> None:
        self.desk: Desk = self.settings["desk"]
        self.store: Store = self.settings["store"]

    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        if not secrets.compare_digest(self.get_query_argument("token", "").encode(), self.settings["token"].encode()):
            raise web.HTTPError(403)

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details["exc_info"][1] if "exc_info" in details else ""
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(REFUSALS.get(status_code) or one_line(str(error)))

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        """Those that the page explains need no traceback."""
        if not isinstance(error, web.HTTPError | UsageError | sqlite3.OperationalError):
            super().log_exception(kind, error, traceback)


class Home(Handler):
    def get(self) -> None:
        self.write(self.desk.page(self.store, self.settings["token"]))


class Pane(Handler):
    def get(self, name: str) -> None:
        if name not in self.desk.panes:
            raise web.HTTPError(404)
        self.write({"html": self.desk.panes[name]()})


class OnePaper(Handler):
    def get(self, paper_id: str) -> None:
        if paper_id not in self.desk.papers:
            raise web.HTTPError(404)
        self.write(self.desk.paper(self.store, paper_id))


class Marks(Handler):
    def post(self) -> None:
        try:
            marks = from_plain(list[GivenMark], json.loads(self.request.body))
        except ValueError as error:
            raise web.HTTPError(400, "%s", error) from None
        if marks:
            self.desk.save(self.store, marks)
        self.write({"version": self.store.version()})
