"""How a result crosses to the test, and what counts as the same one."""

import random

import pytest

from autograder.kit.records.values import Opaque, decode_value, encode_value, same


@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: [x], lambda x: {"total": x}, lambda x: [{"totals": (x,)}]])
def test_rounding_makes_no_difference_wherever_the_number_is(wrap):
    assert same(wrap(0.1 + 0.2), wrap(0.3))
    assert not same(wrap(0.31), wrap(0.3))


def test_a_dict_needs_just_the_same_keys():
    assert not same({"a": 1, "b": 2}, {"a": 1})
    assert not same({"a": 1}, {"a": 1, "b": 2})


def test_a_long_list_crosses_as_its_items_do_one_by_one():
    chance = random.Random(0)
    usual = [3, "Ace", [4], {"suit": "Clubs", "score": 2}]
    odd = [True, 2.5, None, 10**2000, "x" * 200, "\0", (1,), {1: 2}, {"\0": ["set", []]}, {"a": {1}}, [[1]], {}, []]
    for _ in range(300):
        items = [chance.choice(usual)] * 20
        for _ in range(chance.randrange(3)):
            items.insert(chance.randrange(20), chance.choice(odd))
        assert repr(decode_value(encode_value(items))) == repr([decode_value(encode_value(item)) for item in items])


def test_a_table_whose_rows_are_all_one_long_list_is_too_big():
    assert isinstance(decode_value(encode_value([[0] * 10**6] * 10**6)), Opaque)
