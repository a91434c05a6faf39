"""Names that courses copied from the first release import."""

from typing import Any

from autograder.kit.records.messages import Request
from autograder.kit.testing.script import BadAnswer, Script, good_ones

__all__ = ["BadAnswer", "Errand", "good_ones"]


class Errand(Script):
    def __init__(self, request: dict[str, Any], *rest: Any, **options: Any) -> None:
        super().__init__(Request(**request), *rest, **options)
