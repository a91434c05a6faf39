"""Names a result that has the wrong form. No hint about a function's logic is of use until that is mended."""

from typing import Any

from autograder.kit.records.values import Opaque, shorten
from autograder.kit.testing.explanations import UNUSABLE, Diagnosis

NO_RESULT = Diagnosis(
    "returns None",
    "Every way through the function needs a `return`, or it gives back None. Printing is not returning.",
)
TYPE_NAMES: tuple[tuple[Any, str], ...] = (
    (bool, "True or False"),
    (int | float, "a number"),
    (str, "text"),
    (list | tuple, "a list or tuple"),
    (dict, "a dictionary"),
    (set | frozenset, "a set"),
    (type(None), "None"),
)


def wrong_form(value: Any, right: Any) -> Diagnosis | None:
    """None if the value has the form of the right result, so that only its content can be wrong."""
    if right is None:
        return None
    if value is None:
        return NO_RESULT
    difference = _difference(value, right, "the result")
    return Diagnosis(UNUSABLE.symptom, difference[0].upper() + difference[1:]) if difference else None


def _type_name(value: Any) -> str:
    if isinstance(value, Opaque):
        return value.description
    return next((name for kind, name in TYPE_NAMES if isinstance(value, kind)), "of another type")


def _difference(value: Any, right: Any, what: str) -> str:
    if isinstance(right, bool) and not isinstance(value, str):
        return ""  # any true value will do for True, but "False" in quotes is a mistake of type
    if _type_name(value) != _type_name(right):
        return f"{what} is {_type_name(value)}, but it should be {_type_name(right)}."
    if isinstance(right, tuple):
        return _difference_of_tuples(value, right, what)
    if isinstance(right, list) and value and len({*map(_type_name, right)}) == 1:
        return _difference(value[0], right[0], f"item 0 of {what}")
    if isinstance(right, dict) and len(value) == len(right) and value.keys() != right.keys():
        odd, missing = next(key for key in value if key not in right), next(key for key in right if key not in value)
        return f"{what} has the key {shorten(repr(odd), 60)}, and lacks the key {shorten(repr(missing), 60)}."
    return ""


def _difference_of_tuples(value: Any, right: tuple[Any, ...], what: str) -> str:
    if len({*map(_type_name, right)}) == 1:  # such a tuple may be a sequence of any length, as a list is
        return _difference(value, list(right), what)
    if len(value) != len(right):
        return f"{what} should hold {len(right)} things, but it holds {len(value)}."
    for index, (got, wanted) in enumerate(zip(value, right, strict=True)):
        if difference := _difference(got, wanted, f"item {index} of {what}"):
            return difference
    return ""
