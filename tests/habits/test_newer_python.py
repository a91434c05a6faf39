"""Work that is written for Python 3.12 to 3.14 means the same on each Python. `.ci/run` runs this on both ends."""

import sys

import pytest

from autograder.kit.analysis.magics import parse_cell
from tests.grader import failed, mark, told
from tests.poker.programs import ITEMS, program

PRINTS = 'print(card["value"] + " of " + card["suit"])'
STRINGS = {
    'f"{card["value"]} of {card["suit"]}"': "2 of Clubs",
    "f'{'\\n'.join(card)}'": "value\nsuit",
    'f"{card["value"]!r:>{len("abcd")}}|" "{plain}"': " '2'|{plain}",
    'f"{f"{f"{card["value"]}"}"}{{}}"': "2{}",
    'f"{card["value"] = }"': "card[\"value\"] = '2'",
    'f"{card["value"] != "}"}"': "True",
    'f"{\n    card["value"]  # it\'s the value\n}"': "2",
    'rf"\\d{ {"a": 1}["a"] }" f"\\N{BLACK CLUB SUIT}{"#"}"': "\\d1♣#",
}


@pytest.mark.parametrize("code", STRINGS)
def test_an_f_string_keeps_its_value_and_the_lines_after_it_their_numbers(code):
    tree, names = parse_cell(f"text = {code}\nlast = 1")[0], {"card": {"value": "2", "suit": "Clubs"}}
    exec(compile(tree, "", "exec"), names)
    assert (names["text"], tree.body[-1].lineno) == (STRINGS[code], code.count("\n") + 2)


@pytest.mark.parametrize("code", ['f"{card["value"}"', 'f"{card["value"]"', 'f"{}"', 'f"{a["b"]}" if', "x = 'a"])
def test_a_syntax_error_is_still_one(code):
    with pytest.raises(SyntaxError):
        parse_cell(code)


def printcard(*changes):
    return mark("poker", program(**dict.fromkeys(ITEMS) | {"printcard": changes}), only="printcard")


@pytest.mark.parametrize(
    "changes",
    [
        (PRINTS, 'print(f"{card["value"]} of {card["suit"]}")'),
        ("printcard(card)", "printcard(card: Dict[str, Any]) -> Nothing"),
        ("def printcard(card)", "type Card = dict[str, str | int]\ndef printcard[T: Card](card: T)"),
        (PRINTS, f"try:\n        {PRINTS}\n    except KeyError, IndexError:\n        pass"),
    ],
)
def test_newer_syntax_keeps_its_points(changes):
    assert printcard(*changes).items["printcard"].earned == 5


@pytest.mark.parametrize(
    ("line", "version"),
    [("t'{card}'", (3, 14)), ("from itertools import batched", (3, 12)), ("__import__('math').fma", (3, 13))],
)
def test_what_cannot_be_run_names_the_python_that_it_needs(line, version):
    result = printcard(PRINTS, f"{line}\n    {PRINTS}")
    assert not [check for check in failed(result) if check.startswith("printcard")]
    if sys.version_info < version:
        assert "Python {}.{}".format(*version) in told(result, "printcard-line")["Cause"]
    assert bool(result.open) == (sys.version_info < version)
