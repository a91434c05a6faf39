"""A static host that is also the browser's only way out, and a student at the notebooks' page."""

import contextlib
import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CURRENT = ".jp-NotebookPanel:not(.lm-mod-hidden)"


class Files(SimpleHTTPRequestHandler):
    """Sends no special headers. As the browser's proxy, it refuses every other host."""

    def do_GET(self):
        if not self.path.startswith("/"):
            return self.do_CONNECT()
        self.server.served.add(self.translate_path(self.path))
        with contextlib.suppress(ConnectionError):
            super().do_GET()

    def do_CONNECT(self):
        if "autofill" not in self.path:  # Chromium's own, for any page with a form
            self.server.refused.append(self.path)
        self.send_error(403)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    request_queue_size = 100

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Files, directory=folder))
        self.address, self.refused, self.served = f"http://127.0.0.1:{self.server_port}", [], set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def computer(self, browser):
        """A browser that has never seen the site."""
        proxy = {"server": self.address, "bypass": "127.0.0.1"}
        context = browser.new_context(proxy=proxy, viewport={"width": 1280, "height": 900})
        context.set_default_timeout(240_000)
        return context


class Student:
    def __init__(self, page):
        self.page = page
        page.on("dialog", lambda dialog: dialog.accept())

    def started(self):
        self.page.locator(".jp-Launcher").wait_for()
        return self

    def at(self, notebook):
        """Waits until that notebook is in front, with Python ready."""
        self.page.locator(".lm-DockPanel-tabBar .jp-mod-current", has_text=notebook).wait_for()
        self.page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus === 'idle'")

    def open(self, notebook):
        self.page.locator(".jp-DirListing-itemText", has_text=re.compile(f"^{notebook}$")).dblclick()
        self.at(notebook)

    def cell(self, holding):
        """The last cell with this text, scrolled to, as JupyterLab draws only the cells in view."""
        index = self.page.evaluate(
            """async (text) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const index = notebook.widgets.findLastIndex((cell) => cell.model.sharedModel.source.includes(text));
                if (index < 0) throw new Error(`no cell holds ${text}`);
                await notebook.scrollToItem((notebook.activeCellIndex = index), "start");
                return index;
            }""",
            holding,
        )
        return self.page.locator(f'{CURRENT} .jp-Cell[data-windowed-list-index="{index}"]')

    def write(self, holding, text):
        cell = self.cell(holding)
        self.page.evaluate("jupyterapp.commands.execute('notebook:enter-edit-mode')")
        cell.locator(".cm-content").focus()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def start(self, holding):
        cell = self.cell(holding)
        # Chosen again, since a cell that has just had its typing may take the focus back a moment later.
        self.page.evaluate(
            """(text) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = notebook.widgets.findLastIndex(
                    (cell) => cell.model.sharedModel.source.includes(text)
                );
                window.ran = jupyterapp.commands.execute("notebook:run-cell");
            }""",
            holding,
        )
        return cell

    def finish(self, cell):
        """What the cell shows once it has ended."""
        self.page.evaluate("void ran.finally(() => (window.ran = null))")
        self.page.wait_for_function("!ran")
        return cell.locator(".jp-OutputArea").inner_text()

    def run(self, holding):
        return self.finish(self.start(holding))

    def add(self, code):
        add = "source => void jupyterapp.shell.currentWidget.model.sharedModel.addCell({cell_type: 'code', source})"
        self.page.evaluate(add, code)
        return code

    def remove_added(self, count):
        remove = "(count, {sharedModel: book} = jupyterapp.shell.currentWidget.model) => book.deleteCellRange"
        self.page.evaluate(f"{remove}(book.cells.length - count, book.cells.length)", count)

    def question(self):
        return self.page.wait_for_selector(f"{CURRENT} .jp-Stdin-input:not([data-answered])")

    def answer(self, text):
        box = self.question()
        box.evaluate("box => (box.dataset.answered = '')")  # it lingers for a moment
        box.fill(text)
        box.press("Enter")

    def click(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()

    def download(self, action, folder):
        with self.page.expect_download() as arriving:
            action()
        arriving.value.save_as(path := Path(folder, arriving.value.suggested_filename))
        return path

    def load(self, path):
        """Returns what the page says."""
        self.page.evaluate("document.getElementById('highcard-notice').hidden = true")
        with self.page.expect_file_chooser() as choosing:
            self.click("Load my work")
        choosing.value.set_files(path)
        self.page.locator("#highcard-notice").wait_for()
        return self.page.locator("#highcard-notice p").inner_text()

    def store(self, path, text):
        model = (
            {"format": "json", "content": json.loads(text)}
            if path.endswith(".ipynb")
            else {"format": "text", "content": text}
        )
        self.page.evaluate("([path, model]) => jupyterapp.serviceManager.contents.save(path, model)", [path, model])

    def stored(self, path):
        get = "path => jupyterapp.serviceManager.contents.get(path, {content: true, format: 'text'})"
        return self.page.evaluate(get, path)["content"]
