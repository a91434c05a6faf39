"""Small pieces of Markdown."""

from collections.abc import Iterable, Sequence


def table(titles: Sequence[str], rows: Iterable[Sequence[object]], numbers: Iterable[int] = ()) -> str:
    """`numbers` are the columns to set to the right."""
    right = set(numbers)
    rule = ["--:" if column in right else "---" for column in range(len(titles))]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [titles, rule, *rows])


def code_list(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
