"""What student code gets in place of IPython. What it displays as text is printed, so that tests can read it."""

import html
import pprint
import re
from types import ModuleType
from typing import Any


class IPythonStub(ModuleType):
    """Takes the place of IPython and its like: every attribute and call is accepted. Only `display` has an effect."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return ["clear_output", "display", "HTML", "Markdown"]
        if name.startswith("__"):
            raise AttributeError(name)
        return {"display": DISPLAY, "HTML": HTML, "Markdown": Markdown}.get(name, self)

    def __call__(self, *_: object, **__: object) -> "IPythonStub":
        return self

    def __str__(self) -> str:
        return ""


class Display(IPythonStub):
    """Both `IPython.display` and the function in it. What the player would see as text is printed."""

    def __call__(self, *values: object, **_: object) -> IPythonStub:
        for value in (value for value in values if not isinstance(value, IPythonStub)):
            print(value.text() if isinstance(value, Markdown) else pprint.pformat(value, sort_dicts=False))
        return self


class Markdown:
    def __init__(self, data: object = "", *_: object, **__: object) -> None:
        self.data = data

    def text(self) -> str:
        return str(self.data)


class HTML(Markdown):
    def text(self) -> str:
        """A block or a table's row is a line, and a space stands between a row's cells."""
        text = re.sub(r"(?is)<(style|script)\b.*?</\1>|<!--.*?-->", "", str(self.data))
        text = re.sub(r"(?i)\s*</?t[dh]\b[^<>]*>\s*", " ", text)
        text = re.sub(r"(?i)</?(?:br|p|div|tr|li|h\d|pre)\b[^<>]*>", "\n", text)
        return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", text)).replace("\N{NO-BREAK SPACE}", " ").strip()


DISPLAY = Display("IPython.display")
