"""The automatic part of a manual's mark: its sections are filled in, and every function is described."""

import re
from collections.abc import Iterator

from autograder.kit.records.values import shorten
from autograder.kit.testing.explanations import UNWRITTEN
from autograder.kit.testing.phrases import is_copied, prose_words
from autograder.kit.testing.runs import CheckFailed, fail
from autograder.kit.testing.sections import Manual, manual_lines, read_manual
from autograder.kit.testing.session import active_session
from autograder.kit.testing.verbs import ask_for_review, functions_defined, writing

LEAST_WORDS = 8
FUNCTIONS = "Functions"  # the heading that `expect_functions_described` looks under
REFERENCES = "References"  # one short source fills a section of this name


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
    return bool(words) if name == REFERENCES else len(words) >= LEAST_WORDS and len(set(words)) > LEAST_WORDS / 2 + 1


def _fit(name: str, text: str) -> int:
    """0 if the text would not fill the section. Naming functions says more than being long enough."""
    if not _says_enough(name, text):
        return 0
    if name != FUNCTIONS:
        return 1
    return 2 if any(function.lower() in text.lower() for function in functions_defined()) else 0


def expect_section(part: str, heading: str) -> str:
    """The manual says something under this heading of the template, or under one like it. Returns what it says."""
    text = writing(part)
    _refuse_the_handbooks(part, text)
    section = _section(part, heading, text)
    _refuse_the_handbooks(part, section)
    return section


def _refuse_the_handbooks(part: str, text: str) -> None:
    if any(is_copied(text, example) for example in active_session().item.examples):
        ask_for_review(f"{part} is largely the handbook's text, which earns no automatic points.")
        fail(("Problem", "This is largely the handbook's text."), hint="Write about your own program, in your words.")


def _manual(heading: str, text: str) -> Manual:
    template = active_session().item.headings
    functions = tuple(functions_defined())
    if heading in template:
        return read_manual(text, template, functions, _fit)
    # The template gives it no place, so only its name can find it.
    manual = read_manual(text, (*template, heading), functions, _fit)
    return Manual({name: body for name, body in manual.sections.items() if name not in manual.guessed}, frozenset())


def _section(part: str, heading: str, text: str) -> str:
    sections, guessed = _manual(heading, text)
    if heading in guessed:
        ask_for_review(f"{part} has text under headings of its own, so its automatic points are a guess.")
    if heading not in sections:
        problem = f"{part} has no text under a heading {heading!r}."
        symptom = "" if text.strip() else UNWRITTEN
        raise CheckFailed([("Problem", problem), ("Hint", "Write it, save, and test again.")], symptom=symptom)
    others = "\n".join(body for name, body in sections.items() if name != heading)
    if _shares_heading(sections, heading, text):
        others = ""
    if not _says_enough(heading, sections[heading], others):
        wanted = "a source, or a sentence to say that you used none" if heading == REFERENCES else ""
        faults = [
            f'"{shorten(sentence.strip(), 120)}" {why}.'
            for sentence, _, why in _sentences(sections[heading], others)
            if why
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
        return manual_lines(re.sub(r"(?m)^def (.*)(?:\n(?:[ \t].*)?$)*", r"\1", text.replace("\\_", "_")))

    def opener(line: str) -> str:
        found = name.match(re.sub(r"^(?:<\w+>|[\W\d_])*", "", line))
        return found[1].lower() if found else ""

    def length(text: str) -> int:
        return len([word for word in _said(name.sub("", text)) if word != "and"])

    entries: list[list[str]] = [[""]]
    found = set()
    for line in lines(section):
        if opener(line):
            entries.append([])
        entries[-1].append(line)
        named = {each.lower() for each in name.findall(line)}
        only_called = opener(entries[-1][0]) and re.search(r"(?i)\b(?:call|use)(?:s|d|ed|ing)?\b", line)
        if named and length(line) > 2 * len(named) and not only_called:
            found |= named
    entries += [[line] for line in lines(whole)]
    return found | {opener(entry[0]) for entry in entries if opener(entry[0]) and length("\n".join(entry)) >= 3}


def expect_functions_described(part: str) -> str:
    """Each function that the student wrote is named with a few words about it. Returns the section on functions."""
    text = writing(part)
    section = expect_section(part, FUNCTIONS)
    names = list(dict.fromkeys(functions_defined()))
    is_a_guess = FUNCTIONS in _manual(FUNCTIONS, text).guessed
    described = _described(text if is_a_guess else section, text, names) if names else set()
    if missing := [name for name in names if name.lower() not in described]:
        fail(
            ("Problem", f"The manual does not describe {', '.join(missing[:20])}."),
            ("Expected", "a line for each function that you wrote: its name, then at least three words about it"),
            hint="Your own helper functions count, and so does main. Save every notebook before you test.",
        )
    return section
