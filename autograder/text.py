"""The one place where the bytes of a file that someone saved become text."""

from typing import NamedTuple

# Latin-1 fits any bytes, so an odd byte in a comment can't make a whole file unreadable.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_32": "UTF-32",
    "cp1252": "Windows-1252",
    "latin_1": "Latin-1",
}


class Decoded(NamedTuple):
    text: str  # without the byte order mark
    codec: str  # with its byte order, if it has one
    has_bom: bool
    saved_as: str  # the encoding as people name it, or "" for plain UTF-8

    def encode(self, text: str) -> bytes:
        """Other text, saved the way that this was."""
        return ("\ufeff" + text if self.has_bom else text).encode(self.codec, "replace")


def decode(data: bytes) -> Decoded:
    from charset_normalizer import from_bytes  # slow to load

    # A tiny sample and a threshold out of reach make the library take the first encoding that fits. Otherwise it also
    # judges how much the text looks like prose, and misreads or refuses code that holds card suits or box lines.
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=list(ENCODINGS), preemptive_behaviour=False
    )[0]
    codec, name = match.encoding, ENCODINGS[match.encoding]
    if codec == "utf_8":
        name = "UTF-8 with a byte order mark" if match.bom else ""
    elif match.bom:
        codec += "_le" if data[0] == 0xFF else "_be"
    return Decoded(str(match), codec, match.bom, name)
