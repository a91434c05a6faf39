"""A call's objects and changes cross to the reference and back as plain data."""

import datetime
import json

from autograder.kit.records.heap import Heap


def side():
    class Box:
        pass

    return Box, Heap(lambda kind: kind is Box, {"Box": Box}.get)


def test_the_other_side_changes_things_in_place_and_hands_back_the_very_same():
    (own_box, here), (their_box, there) = side(), side()
    box, day = own_box(), datetime.date(2030, 1, 1)
    box.day, box.items, box.me = day, [{"n": 1}, {2}, (3, [4])], box
    first = box.items[0]

    message = here.pack((box, box))
    copy, twin = there.unpack(message)
    there.remember()
    assert json.loads(message) and type(copy) is their_box and copy is twin is copy.me
    copy.items[1].add(5)
    copy.new = their_box()
    copy.new.held = copy.items.pop(0)

    assert here.unpack(there.pack(copy.new)) is box.new
    assert type(box.new) is own_box and box.new.held is first
    assert box.items == [{2, 5}, (3, [4])] and box.day is day
