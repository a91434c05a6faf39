"""Names that courses copied from the first release import."""

from typing import Any

from autograder.checks.script import BadAnswer, Script, good_ones
from autograder.runtime.messages import Request

__all__ = ["BadAnswer", "Errand", "good_ones"]


class Errand(Script):
    def __init__(self, request: dict[str, Any], *rest: Any, **options: Any) -> None:
        super().__init__(Request(**request), *rest, **options)
