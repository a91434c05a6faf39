"""Templates to self-contained HTML."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.reports import wording
from autograder.reports.markup import markdown_html

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).parent / "templates"


def render(page: str, script: str | Sequence[str] = (), has_server: bool = False, **values: Any) -> str:
    """Fill `page`.html, with its styles inside it and a policy that allows no network and no script but `script`."""
    policy = "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; img-src data:"
    code = "".join(map(_asset, [script] if isinstance(script, str) else script))
    if code:
        policy += f"; script-src 'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
    if has_server:
        policy += "; connect-src 'self'"
    style = "".join(_asset(f"{name}.css") for name in ("base", "listing", page))
    return render_piece(page, **values, policy=policy, style=style, script=code, has_server=has_server)


def render_piece(template: str, /, **values: Any) -> str:
    return wording.visible(_environment().get_template(f"{template}.html").render(values))


@cache
def _asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined  # slow, and not every command writes a page

    from autograder.reports.compiled_templates import CompiledTemplates

    environment = Environment(
        loader=FunctionLoader(_asset),
        bytecode_cache=CompiledTemplates(Path(__file__)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    titles = ("short_title", "check_title", "change_title")
    for name in ("points", "signed", "count", "display_name", "deducted", "adjusted", *titles):
        environment.filters[name] = getattr(wording, name)
    environment.filters["code_spans"] = lambda text: _tagged(text, r"`([^`\n]+)`", "code")
    environment.filters["markdown_html"] = markdown_html
    environment.filters["typed"] = lambda text: _tagged(text, r"(«[^«»\n]*»)", "kbd")
    return environment


def _tagged(text: str, pattern: str, tag: str) -> str:
    from jinja2.filters import do_mark_safe

    return do_mark_safe(re.sub(pattern, rf"<{tag}>\1</{tag}>", escape(text)))
