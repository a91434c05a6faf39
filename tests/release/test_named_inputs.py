"""What a notebook names as an input, a visible test tries, so that no hidden test holds a surprise of that kind."""

import pytest

from tests.built_in import assignment

# For each check: the notebook's words, and the input in its visible test.
NAMED = {
    "poker": {
        "initdeck-not-whole": [("`[1]`", "initdeck([1])"), ("`1.5`", "initdeck(1.5)")],
        "dealcard-short": [("a deck of one card", 'dealcard(hand("KH"))')],
        "calchand-length": [("exactly five", "2C 5D 7H 9S KC AD")],
        "poker-swap": [("`[5 1]`", '"[5 1]"'), ("`[3]`", '"[3]"'), ("`5`", '"5"')],
        "poker-swap-invalid": [("more than five", '"[1 2 3 4 5 6]"'), ("`[0 1]`", '"[0 1]"')],
        "poker-again": [("in either case", '"Y"'), ("in either case", '"N"')],
        "poker-all-in": [("from 1 up to", "NOTHING, 1)")],
    },
    "blackjack": {
        "hit_stick_double-refuses": [("`hitt`", '"hitt"'), ("`1`", '"1"'), ("nothing at all", '""')],
        "blackjack-again": [("in either case", '"Y", "N"')],
        "blackjack-wagers": [("`0.10`", '"0.10"'), ("`2500`", '"2500"')],
    },
    "connect4": {
        "input-not-whole": [("even empty", '"", "5"')],
        "input-range": [('`"12" in', '"12", "5"')],
        "column-full": [("may be full too", '"2", "2", "5"')],
        "game-start": [("`Yes`", '"Yes"'), ("`N`", '"N"')],
    },
}


@pytest.mark.parametrize("name", NAMED)
def test_a_named_input_is_tried_by_a_visible_test(name):
    cells = (cell for book in assignment(name).notebooks for cell in book.cells)
    prose = "\n".join(cell.text for cell in cells if cell.kind == "markdown")
    visible = {check.id: check.visible for check in assignment(name).checks}
    for id, inputs in NAMED[name].items():
        assert [each for each in inputs if each[0] not in prose or each[1] not in visible[id]] == []
