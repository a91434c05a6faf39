"""Knows the handbook's example manuals by fingerprints of their phrases, so that students need no copy of them."""

import functools
import re
import zlib

PHRASE = 4  # words; short enough to survive light editing
MARKUP = re.compile(r"(?m)\]\([^()\s]{0,300}\)|</?[a-z]\w*(?: [^<>]{0,300})?/?>|^```\w+$")


def prose_words(text: str) -> list[str]:
    """Lower-case words, the same whether the text is Markdown or was copied from a rendered page."""
    return re.findall(r"[^\W\d_]+", MARKUP.sub(" ", text).lower())


def phrases(words: list[str]) -> list[int]:
    """A fingerprint of each run of words."""
    return [zlib.crc32(" ".join(words[n : n + PHRASE]).encode()) for n in range(len(words) - PHRASE + 1)]


@functools.lru_cache(maxsize=16)
def is_copied(text: str, example: str) -> bool:
    """Does it hold much of the example, or little else? That is given as its fingerprints, with spaces between."""
    words, known = prose_words(text[:200_000]), set(map(int, example.split()))
    found = phrases(words)
    covered = {n + step for n, phrase in enumerate(found) if phrase in known for step in range(PHRASE)}
    return len(known.intersection(found)) > len(known) / 3 or len(covered) > max(len(words) * 0.6, 15)
