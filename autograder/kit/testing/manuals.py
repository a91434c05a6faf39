"""The automatic part of a manual's mark: its sections are filled in, and every function is described."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.kit.records.values import shorten
from autograder.kit.testing.phrases import is_copied, prose_words
from autograder.kit.testing.runs import fail
from autograder.kit.testing.session import active_session
from autograder.kit.testing.verbs import ask_for_review, functions_defined, writing

# Each template's headings, with the words by which a reworded one is known.
MANUAL_HEADINGS = (
    {
        "Goal": r"goal|aim|object|purpose|about|overview|intro|rules|idea|point|what is|how to win",
        "Starting": r"start|begin|launch|run|set ?up|setting up|install|open|load",
        "Taking a turn": r"turn|mov|play|round|control|usage|using",
        "Bad input": r"bad|invalid|wrong|error|mistake|incorrect|illegal|typo|trouble|valid|oops|refus",
        "Ending": r"end|finish|over\b|win|quit|stop|exit|result|leav|outcome|final",
    },
    {
        "Flow": r"flow|structure|overview|design|architect|algorithm|logic|loop|steps|order|how .{0,30}(?:work|run)",
        "Functions": r"function|method|routine|procedure|helper|api\b",
        "Variables": r"variable|data|state\b|constant|stor",
        "References": r"referen|source|credit|bibliog|citation|cited|acknowledg|resource|link|help\b|thank",
    },
)
LEAST_WORDS = 8
STUB_TEXT = re.compile(r"(?i)your answer here|#{0,3} ?(?:BEGIN|END) SOLUTION|<!--[^<]{0,2000}?-->|data:[\w/+;,=-]+")
HEADING_MARKS = (  # each gives the heading, and any text after it on the line
    re.compile(r"#{1,6} ?([^#].*)()"),
    re.compile(r"(?i)<h[1-6][^>]*>(.*?)</h[1-6]>(.*)"),
    re.compile(r"(?:[-*] |\d+[.)] )?(?:\*\*|__|<b>|<strong>)(.{1,60}?)(?:\*\*|__|</b>|</strong>)(.*)"),
    re.compile(r"(?:[-*] |\d+[.)] )?([^\W\d][\w ',&/]{2,40})(?::| [-–—] )(.*)"),
    re.compile(r"(?:[IVX\d]+[.)] )?[-=*_\[ ]*([^\W\d][\w ',&/-]{2,45}[?!]?)[-=*_\] ]*()"),
)
UNDERLINED, BOLD, LABEL, PLAIN = 7, 8, 9, 10  # ranks below the six levels of `#`


class Passage(NamedTuple):
    heading: str
    rank: int
    text: str


def _manual_lines(text: str) -> list[str]:
    return STUB_TEXT.sub("", text)[:200_000].splitlines()[:3000]


def _as_heading(line: str, following: str) -> Passage | None:
    if line and re.fullmatch(r"={3,}|-{3,}", following) and len(line) < 60:
        return Passage(line, UNDERLINED, "")
    level = len(line) - len(line.lstrip("#"))
    for mark, rank in zip(HEADING_MARKS, (level, 2, BOLD, LABEL, PLAIN), strict=True):
        if (found := mark.fullmatch(line[:5000])) and (rank < BOLD or len(found[1].split()) <= 7):
            return Passage(found[1], rank, found[2])
    return None


def _subjects(heading: str, template: dict[str, str]) -> list[str]:
    """The template's headings that this one stands for: the first that it hints at, or all if it joins several."""
    words = " ".join(prose_words(heading))
    places = {name: found.start() for name, hint in template.items() if (found := re.search(rf"\b(?:{hint})", words))}
    return sorted(places, key=places.__getitem__)[: None if re.search(r"(?i)\band\b|[&/]", heading) else 1]


def _passages(text: str, template: dict[str, str]) -> list[Passage]:
    """The text, cut at the kind of heading that marks most of the template's sections, and at any above those."""
    lines, fenced = _manual_lines(text), False
    headings = {}
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        fenced ^= line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2
        if (found := _as_heading(line.strip(), following.strip())) and (not fenced or found.heading in template):
            headings[number] = found
    named: dict[int, set[str]] = {}
    for found in headings.values():
        named.setdefault(found.rank, set()).update(_subjects(found.heading, template))
    usual = max(sorted(named), key=lambda rank: len(named[rank]) - (rank >= BOLD), default=0)
    cuts: list[tuple[str, int, list[str]]] = [("", 0, [])]
    for number, line in enumerate(lines):
        found = headings.get(number)
        stray = set(_subjects(found.heading, template)) - named[usual] if found and found.rank < LABEL else set()
        if found and (found.rank == usual or found.rank < min(usual, BOLD) or stray):
            cuts.append((found.heading, found.rank, [found.text]))
        else:
            cuts[-1][2].append(line)
    return [Passage(heading, rank, "\n".join(body)) for heading, rank, body in cuts]


@functools.lru_cache(maxsize=4)
def manual_sections(text: str, kind: int) -> tuple[dict[str, str], list[str]]:
    """The text under each heading of that template, and the paragraphs that are under none."""
    template = MANUAL_HEADINGS[kind]
    passages = _passages(text, template)
    kept = {name for name in template for each in passages if prose_words(each.heading) == prose_words(name)}
    titled = {name for each in passages for name in _subjects(each.heading, template)}
    sections: dict[str, str] = {}
    spare: list[str] = []
    names: list[str] = []
    for passage in passages:
        exact = [name for name in kept if prose_words(passage.heading) == prose_words(name)]
        if "Functions" in names and re.search(r"\w_\w|\w\(|^\W*main\W*$", passage.heading):
            passage = passage._replace(text=f"{passage.heading}\n{passage.text}")  # one function's own heading
        else:
            names = exact or [name for name in _subjects(passage.heading, template) if name not in kept]
        introduces = passage.rank < passages[-1].rank and not sections and next(iter(template)) in titled
        taken = names != ["Functions"] and all(re.search(r"\w", sections.get(name, "")) for name in names)
        if taken and not exact and not introduces:
            spare += [f"{passage.heading}\n{passage.text}"] if sections else re.split(r"\n\s*\n", passage.text)
        for name in names:
            sections[name] = f"{sections.get(name, '')}\n{passage.text}"
    return sections, spare


def _said(text: str, elsewhere: str = "") -> list[str]:
    """The words, without sentences that are repeated here or stand in another section too."""
    return [word for _, words, fault in _sentences(text, elsewhere) if not fault for word in words]


def _sentences(text: str, elsewhere: str) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """Each with its words, and why they do not count, if they do not."""
    sentences, others = (re.split(r"(?<=[.!?])\s|\n", each) for each in (text, elsewhere))
    seen = dict.fromkeys((tuple(prose_words(sentence)) for sentence in others), "is in another section too")
    for sentence in sentences:
        if words := tuple(prose_words(sentence)):
            yield sentence, words, seen.get(words, "")
            seen.setdefault(words, "is here twice")


def _says_enough(name: str, text: str, elsewhere: str = "") -> bool:
    words = _said(text, elsewhere)
    return bool(words) if name == "References" else len(words) >= LEAST_WORDS and len(set(words)) > LEAST_WORDS / 2 + 1


def expect_section(part: str, heading: str, text: str | None = None) -> str:
    """The manual says something under this heading of the template, or under one like it. Returns what it says."""
    text = writing(part) if text is None else text
    _refuse_the_handbooks(part, text)
    section = _section(part, heading, text)
    _refuse_the_handbooks(part, section)
    return section


def _refuse_the_handbooks(part: str, text: str) -> None:
    if any(is_copied(text, example) for example in active_session().part.examples):
        ask_for_review(f"{part} is largely the handbook's text, which earns no automatic points.")
        fail(("Problem", "This is largely the handbook's text."), hint="Write about your own program, in your words.")


def _section(part: str, heading: str, text: str) -> str:
    kind = next(kind for kind, template in enumerate(MANUAL_HEADINGS) if heading in template)
    sections, spare = manual_sections(text, kind)
    if heading not in sections and (spare := [each for each in spare if _says_enough(heading, each)]):
        ask_for_review(f"{part} has text under headings of its own, so its automatic points are a guess.")
        missing = [name for name in MANUAL_HEADINGS[kind] if name not in sections]
        fitting = [each for each in spare if re.search(rf"(?i)\b(?:{MANUAL_HEADINGS[kind][heading]})", each)]
        # One paragraph cannot stand for every section.
        if len(set(spare)) >= len(missing) > 1 or (fitting and len(set(spare)) * 2 >= len(missing)):
            return "\n".join(spare)
    if heading not in sections:
        fail(("Problem", f"{part} has no text under a heading {heading!r}."), hint="Write it, save, and test again.")
    others = "\n".join(body for name, body in sections.items() if body != sections[heading] or name != heading)
    if _shares_heading(sections, heading, text):
        others = ""
    if not _says_enough(heading, sections[heading], others):
        wanted = "a source, or a sentence to say that you used none" if heading == "References" else ""
        faults = [
            f'"{shorten(text.strip(), 120)}" {why}.' for text, _, why in _sentences(sections[heading], others) if why
        ]
        fail(
            ("Problem", f"The section {heading!r} is not filled in."),
            ("Not counted", "\n".join([*dict.fromkeys(faults)][:3])),
            ("Expected", wanted or f"at least {LEAST_WORDS} words. Repeated sentences do not count."),
            hint="Write under every heading of the template, and save the file.",
        )
    return sections[heading]


def _shares_heading(sections: dict[str, str], heading: str, text: str) -> bool:
    """As under "Goal and starting": two sections have the same text, though it is written only once."""
    body = sections[heading]
    return list(sections.values()).count(body) > 1 and text.count(body.strip()) == 1


def _described(section: str, whole: str, names: list[str]) -> set[str]:
    """The names that open an entry in the section or a line elsewhere, or that the section's prose explains."""
    name = re.compile(rf"(?i)(?<![^\W_])(?<!\w_)({'|'.join(map(re.escape, names))})(?!_?[^\W_])(?:\([^()]*\))?")

    def lines(text: str) -> list[str]:  # pasted code describes nothing, but its heading names the function
        return _manual_lines(re.sub(r"(?m)^def (.*)(?:\n(?:[ \t].*)?$)*", r"\1", text.replace("\\_", "_")))

    def opener(line: str) -> str:
        found = name.match(re.sub(r"^(?:<\w+>|[\W\d_])*", "", line))
        return found[1].lower() if found else ""

    def length(text: str) -> int:
        return len([word for word in _said(name.sub("", text)) if word != "and"])

    entries: list[list[str]] = [[""]]
    found = set()
    for line in lines(section):
        entries += [[]] if opener(line) else []
        entries[-1].append(line)
        named = {each.lower() for each in name.findall(line)}
        only_called = opener(entries[-1][0]) and re.search(r"(?i)\b(?:call|use)(?:s|d|ed|ing)?\b", line)
        if named and length(line) > 2 * len(named) and not only_called:
            found |= named
    entries += [[line] for line in lines(whole)]
    return found | {opener(entry[0]) for entry in entries if opener(entry[0]) and length("\n".join(entry)) >= 3}


def expect_functions_described(part: str, text: str | None = None) -> str:
    """Each function that the student wrote is named with a few words about it. Returns the section on functions."""
    text = writing(part) if text is None else text
    section = expect_section(part, "Functions", text)
    names = list(dict.fromkeys(functions_defined()))
    described = _described(section, text, names) if names else set()
    if missing := [name for name in names if name.lower() not in described]:
        fail(
            ("Problem", f"The manual does not describe {', '.join(missing[:20])}."),
            ("Expected", "a line for each function that you wrote: its name, then at least three words about it"),
            hint="Your own helper functions count, and so does main. Save every notebook before you test.",
        )
    return section
