"""A hook for MkDocs that lists the commands. It is here so that the handbook need not import the command line."""

import re
import textwrap
from typing import Any

from mkdocs.plugins import event_priority
from typer.main import get_command

from autograder.cli import autograde, highcard
from autograder.handbook.markup import table

INSERT_LINE = re.compile(r"(?m)^<!-- insert: commands -->$")


@event_priority(50)  # before the handbook's own hook, which fills every other insert
def on_page_markdown(markdown: str, **_: object) -> str:
    return INSERT_LINE.sub(lambda line: commands(), markdown)


def commands() -> str:
    group: Any = get_command(highcard.main)
    named = {"autograde": get_command(autograde.main)}
    named |= {f"highcard {name}": command for name, command in group.commands.items()}
    return "\n\n".join(_command(name, command) for name, command in named.items())


def _command(name: str, command: Any) -> str:
    usage, rows = [name], []
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            words = parameter.metavar or parameter.name.upper()
            usage.append(words)
        else:
            words = f"{parameter.opts[0]} {parameter.metavar or ''}".strip()
            usage.append(f"[{words}]".replace(" ", "\0"))  # so that no line ends inside it
        default = f" The default is `{parameter.default}`." if parameter.default else ""
        rows.append((f"`{words}`", f"{parameter.help or ''}{default}"))
    options = table(["Argument", "Meaning"], rows)
    synopsis = textwrap.fill(" ".join(usage), 80, subsequent_indent="    ", break_on_hyphens=False).replace("\0", " ")
    purpose = re.sub(r"(?<= )--[\w-]+", r"`\g<0>`", command.help)
    return f"## `{name}`\n\n{purpose}\n\n```text\n{synopsis}\n```\n\n{options}"
