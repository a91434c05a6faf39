"""The drawing of a board, whose spaces are remembered from one call to the next."""

from assignments.connect4.highcard_connect4 import board_after, picture

RING = 'stroke="#4ade80"'


def test_a_ring_is_drawn_only_when_it_is_asked_for():
    board = board_after("443")
    rings = [[], [(5, 4), (4, 4)], [], [(5, 3)]]
    assert [picture(board, ring).svg.count(RING) for ring in rings] == [0, 2, 0, 1]


def test_a_ring_that_holds_lists_does_not_stop_the_drawing():
    assert picture(board_after("443"), ring=[[5, 4]]).svg.count("<circle") == 42
