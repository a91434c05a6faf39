"""What counts as the same result."""

import pytest

from autograder.kit.records.values import same


@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: [x], lambda x: {"total": x}, lambda x: [{"totals": (x,)}]])
def test_rounding_makes_no_difference_wherever_the_number_is(wrap):
    assert same(wrap(0.1 + 0.2), wrap(0.3))
    assert not same(wrap(0.31), wrap(0.3))


def test_a_dict_needs_just_the_same_keys():
    assert not same({"a": 1, "b": 2}, {"a": 1})
    assert not same({"a": 1}, {"a": 1, "b": 2})
