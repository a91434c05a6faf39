import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.text import decode

seeded = settings(derandomize=True, max_examples=60, deadline=None)
WESTERN = ["x = 1\n", "nameÉ", "Muñoz", "¿Qué?", "“so” – €", "\xa0", "…"]
DRAWN = ["♠♥♦♣", "🂡🔴", "┌───┐", "█" * 60, "李雷", "\u200b", "\x1b[31m", "# coding: cp1252\n"]


def texts(pieces):
    return st.lists(st.sampled_from(pieces), max_size=8).map("".join)


@seeded
@given(texts(WESTERN + DRAWN))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == (text, "utf_8", False, "")


@seeded
@given(texts(WESTERN))
def test_windows_text_is_read(text):
    assert decode(f"# {text} ".encode("cp1252")).text == f"# {text} "


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@seeded
@given(texts(WESTERN + DRAWN))
def test_a_byte_order_mark_is_followed_and_kept(codec, text):
    decoded = decode(f"\ufeff{text}".encode(codec))
    assert decoded.text == text
    assert decoded.encode("Zoë") == "\ufeffZoë".encode(codec)


@seeded
@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]), st.binary(max_size=20))
def test_any_bytes_are_read_and_can_be_written_back(start, rest):
    decoded = decode(start + rest)
    assert decoded.encode(decoded.text) == start + rest
