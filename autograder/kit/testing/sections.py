"""Cuts a manual into the sections that its template asks for, however the student marks and words the headings.

A heading stands for the template's heading that it shares a word with. Any other stands for the one whose place it has.
"""

import functools
import itertools
import os.path
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from autograder.kit.testing.phrases import prose_words

STUB_TEXT = re.compile(r"(?i)your answer here|#{0,3} ?(?:BEGIN|END) SOLUTION|<!--[^<]{0,2000}?-->|data:[\w/+;,=-]+")
HEADING_MARKS = (  # each gives the heading, and any text after it on the line
    re.compile(r"#{1,6} ?([^#].*)()"),
    re.compile(r"(?i)<h[1-6][^>]*>(.*?)</h[1-6]>(.*)"),
    re.compile(r"(?:[-*] |\d+[.)] )?(?:\*\*|__|<b>|<strong>)(.{1,60}?)(?:\*\*|__|</b>|</strong>)(.*)"),
    re.compile(r"(?:[-*] |\d+[.)] )?([^\W\d][\w ',&/]{2,40})(?::| [-–—] )(.*)"),
    re.compile(r"(?:[IVX\d]+[.)] )?[-=*_\[ ]*([^\W\d][\w ',&/-]{2,45}[?!]?)[-=*_\] ]*()"),
)
UNDERLINED, BOLD, LABEL, PLAIN = 7, 8, 9, 10  # ranks below the six levels of `#`
STEM = 3  # letters: the fewest in a stem, and the most in an ending
Fit = Callable[[str, str], int]  # how well a section, by its name, is filled by a text; 0 is not at all


class Passage(NamedTuple):
    heading: str
    rank: int
    text: str


class Manual(NamedTuple):
    sections: dict[str, str]  # by the template's heading; one that nothing stands for is left out
    guessed: frozenset[str]  # those whose text might be meant for another


def manual_lines(text: str) -> list[str]:
    return STUB_TEXT.sub("", text)[:200_000].splitlines()[:3000]


@functools.lru_cache(maxsize=4)
def read_manual(text: str, template: tuple[str, ...], functions: tuple[str, ...], fit: Fit) -> Manual:
    """`functions` are the student's, each of which may have a heading of its own within a section."""
    opening, passages = _passages(text, template, functions)
    names = _names([passage.heading for passage in passages], template)
    if names[:2] == [[], [template[0]]] and passages[0].rank == 1:  # a title, marked as the sections are
        passages, names = passages[1:], names[1:]
    sections: dict[str, str] = {}
    for passage, its_names in zip(passages, names, strict=True):
        for name in its_names:
            sections[name] = f"{sections.get(name, '')}\n{passage.text}"
    missing = [name for name in template if name not in sections]
    placed = _by_place(passages, names, template)
    is_one_for_one = bool(sections) and len(placed) == len(missing) == names.count([])
    unnamed = [passage for passage, its_names in zip(passages, names, strict=True) if not its_names]
    if not sections and len(unnamed) < len(template):
        placed = _by_paragraph(opening, unnamed, template, fit)
    elif not is_one_for_one:
        placed = _guesses(opening, unnamed, placed, missing, template)
    texts = _best_fit({name: passage.text for name, passage in placed.items()}, missing, fit)
    return Manual(sections | texts, frozenset() if is_one_for_one else frozenset(texts))


def _best_fit(placed: dict[str, str], missing: list[str], fit: Fit) -> dict[str, str]:
    """Two texts change places if they then fit better, since the student may have moved theirs."""
    texts = {name: placed.get(name, "") for name in missing}
    fit = functools.cache(fit)

    def gain(one: str, other: str) -> int:
        return fit(one, texts[other]) + fit(other, texts[one]) - fit(one, texts[one]) - fit(other, texts[other])

    while better := [pair for pair in itertools.combinations(missing, 2) if gain(*pair) > 0]:
        one, other = better[0]
        texts[one], texts[other] = texts[other], texts[one]
    return {name: text for name, text in texts.items() if text}


def _by_place(passages: list[Passage], names: list[list[str]], template: tuple[str, ...]) -> dict[str, Passage]:
    """A passage with a heading of its own stands for the next section, if no passage is named for that."""
    named = {name for its_names in names for name in its_names}
    placed, following = {}, 0
    for passage, its_names in zip(passages, names, strict=True):
        if its_names:
            following = max(map(template.index, its_names)) + 1
        elif following < len(template) and template[following] not in named:
            placed[template[following]] = passage
            named.add(template[following])
            following += 1
    return placed


def _by_paragraph(opening: str, passages: list[Passage], template: tuple[str, ...], fit: Fit) -> dict[str, Passage]:
    """For a manual with too few headings to go by. A paragraph or two are no manual: they may be stray instructions."""
    texts = [f"{passage.heading}\n{passage.text.strip()}" for passage in passages]
    paragraphs = _paragraphs("\n\n".join(texts if len(texts) > 1 else [opening, *texts]))
    full = [paragraph for paragraph in paragraphs if fit(template[0], paragraph.text)]
    if len(passages) < 2 and len(full) <= len(template) / 2:
        return {}
    return dict(zip(template, _fullest(paragraphs, len(template)), strict=False))


def _guesses(
    opening: str, unnamed: list[Passage], placed: dict[str, Passage], missing: list[str], template: tuple[str, ...]
) -> dict[str, Passage]:
    """Where headings and sections do not pair off, the student has the benefit of the doubt: the fullest text counts.

    What comes before the first heading can stand only for the first section, as it is most often an introduction.
    """
    if len(unnamed) > len(missing):
        return dict(zip(missing, _fullest(unnamed, len(missing)), strict=True))
    spare = [passage for passage in unnamed if passage not in placed.values()]
    guesses = placed | dict(zip([name for name in missing if name not in placed], spare, strict=False))
    if template[0] in missing and template[0] not in guesses and (paragraphs := _paragraphs(opening)):
        guesses[template[0]] = _fullest(paragraphs, 1)[0]
    return guesses


def _paragraphs(text: str) -> list[Passage]:
    return [Passage("", 0, paragraph) for paragraph in re.split(r"\n\s*\n", text) if prose_words(paragraph)]


def _fullest(passages: list[Passage], count: int) -> list[Passage]:
    """That many with the most words, in their order."""
    places = sorted(range(len(passages)), key=lambda place: -len(prose_words(passages[place].text)))
    return [passages[place] for place in sorted(places[:count])]


def _names(headings: list[str], template: tuple[str, ...]) -> list[list[str]]:
    """For each heading, the template's that it is named for. One that repeats the template's has first claim."""
    exact = [[name for name in template if prose_words(name) == prose_words(heading)] for heading in headings]
    taken = {name for names in exact for name in names}
    found = []
    for heading, names in zip(headings, exact, strict=True):
        found.append(names or _alike(heading, [name for name in template if name not in taken]))
        taken.update(found[-1])
    return found


def _alike(heading: str, template: Sequence[str]) -> list[str]:
    """The first of the template's headings that it shares a word with, or all of them if it joins several."""
    words = prose_words(heading)
    names = [name for word in words for name in template if any(_same_word(word, w) for w in prose_words(name))]
    joins_several = "and" in words or "&" in heading or "/" in heading
    return list(dict.fromkeys(names)) if joins_several else names[:1]


def _same_word(word: str, other: str) -> bool:
    """But for their endings, as "started" and "starting" are."""
    stem = len(os.path.commonprefix([word, other]))
    return stem >= STEM and max(len(word), len(other)) - stem <= STEM


def _passages(text: str, template: tuple[str, ...], functions: tuple[str, ...]) -> tuple[str, list[Passage]]:
    """The text before the first section, and the rest cut at its usual kind of heading and at any above that."""
    lines = manual_lines(text)
    found = _headings(lines, template)
    headings = {number: each for number, each in found.items() if not _names_a_function(each.heading, functions)}
    usual = _usual_rank(list(headings.values()), template)
    named = {name for each in headings.values() if each.rank == usual for name in _alike(each.heading, template)}
    opening: list[str] = []
    cuts: list[tuple[Passage, list[str]]] = []
    for number, line in enumerate(lines):
        heading = headings.get(number)
        if heading and _starts_a_section(heading, usual, [name for name in template if name not in named], bool(cuts)):
            cuts.append((heading, [heading.text]))
        else:
            (cuts[-1][1] if cuts else opening).append(line)
    return "\n".join(opening), [heading._replace(text="\n".join(body)) for heading, body in cuts]


def _starts_a_section(heading: Passage, usual: int, unnamed: list[str], is_past_the_title: bool) -> bool:
    """One of another kind does too, if it is named for a section that has no heading of the usual kind."""
    if heading.rank == usual or (heading.rank < min(usual, BOLD) and is_past_the_title):
        return True
    return heading.rank < LABEL and bool(_alike(heading.heading, unnamed))


def _usual_rank(headings: list[Passage], template: tuple[str, ...]) -> int:
    """The kind of heading that marks the sections. Of two that fit as well, the higher."""

    def score(rank: int) -> float:
        own = [each.heading for each in headings if each.rank == rank]
        named = len({name for heading in own for name in _alike(heading, template)})
        by_chance = 1 if rank >= BOLD else 0  # ordinary text often looks like these kinds
        return max(named - by_chance, 0) + min(len(own) / len(template), 1)

    return max(sorted({each.rank for each in headings}), key=score, default=0)


def _names_a_function(heading: str, functions: tuple[str, ...]) -> bool:
    name = re.sub(r"\(.*", "", heading).strip(" `*_:").lower()
    return name in map(str.lower, functions) or bool(re.fullmatch(r"(def )?\w+\\?_[\w\\]+", name))


def _headings(lines: list[str], template: tuple[str, ...]) -> dict[int, Passage]:
    """By line number, all that might be one."""
    headings, fenced = {}, False
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        if line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2:
            fenced = not fenced
        found = _as_heading(line.strip(), following.strip())
        if found and (not fenced or found.heading in template):  # a student may leave a fence open
            headings[number] = found
    return headings


def _as_heading(line: str, following: str) -> Passage | None:
    if line and re.fullmatch(r"={3,}|-{3,}", following) and len(line) < 60:
        return Passage(line, UNDERLINED, "")
    level = len(line) - len(line.lstrip("#"))
    for mark, rank in zip(HEADING_MARKS, (level, 2, BOLD, LABEL, PLAIN), strict=True):
        if (found := mark.fullmatch(line[:5000])) and (rank < BOLD or len(found[1].split()) <= 7):
            return Passage(found[1], rank, found[2])
    return None
