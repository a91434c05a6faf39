"""Words for a student on why their code did not end in the ordinary way."""

import re
from typing import NamedTuple

from autograder.kit.records.messages import Problem

FeedbackRow = tuple[str, str]  # a label and a text


class Diagnosis(NamedTuple):
    """What is wrong, where that shows whatever the check was about."""

    symptom: str = ""  # a few words; failures that share these and their line have one cause
    hint: str = ""


class Explanation(NamedTuple):
    label: str
    text: str  # the problem's detail goes in its `{}`
    symptom: str
    hint: str = ""


UNWRITTEN = "not written yet"
EXPLANATIONS = {
    "raised": Explanation("It raised", "{}", ""),
    "missing": Explanation("Problem", "{}", UNWRITTEN),
    "misnamed": Explanation("Problem", "{}", "a name that is spelt otherwise"),
    "unparsed": Explanation("Problem", "{}", "a syntax error"),
    "forbidden": Explanation("Problem", "{}", "uses what is not allowed"),
    "spin": Explanation(
        "It got stuck",
        "This loop never ended.",
        "a loop that never ends",
        "What would end the loop? Does each turn bring that closer?",
    ),
    "slow": Explanation(
        "Too slow",
        "It was still working when time ran out: {}.",
        "too slow",
        "Look for work that is done over and over.",
    ),
    "recursion": Explanation(
        "It got stuck",
        "A function kept calling itself.",
        "calls itself without end",
        "Which case returns without another call?",
    ),
    "memory": Explanation(
        "It stopped", "It ran out of memory.", "out of memory", "Look for a list or a string that keeps growing."
    ),
    "input": Explanation("It waited", "It asked for typing that this check does not give.", ""),
    "feed": Explanation("It stopped", "It called {}() more often than the rules need.", ""),
    "blocked": Explanation("It waited", "It stood still, waiting for something that never came.", "stands still"),
    "died": Explanation("It stopped", "{}", "stops suddenly"),
}
# By the class of the error. The handbook's page on errors says more.
ERROR_HINTS = {
    "IndexError": "An index is past the end of its list. The last index is the length less 1. Does a loop run too far?",
    "KeyError": "The dictionary has no such key. Is it spelt as where it was put in, and has it been put in yet?",
    "UnboundLocalError": "The function reads this variable before it has set it. Is it set on every way to this line?",
    "NameError": "Python does not know that name. Is it spelt right, and always set before this? Text needs quotes.",
    "AttributeError": "What stands before the dot has no such name. Print it: is it None, or a method without its ()?",
    "ValueError": "A function such as int() got a value that it cannot use. Check the value first, or use `try`.",
    "FileNotFoundError": "No file has that name. Print what you give to open(): a variable needs no quotes.",
    "TypeError": "A value on this line is not of the type that the line needs. Print each one's type() to see.",
    "ZeroDivisionError": "Something is divided by 0. Deal with that case before you divide.",
}
STUB = Diagnosis(UNWRITTEN, "This line only held the place for your code. Delete it.")
ARGUMENTS = Diagnosis(
    "the call does not fit the def",
    "Compare the call with the `def` line: each value needs a name in its brackets. A method's first name is `self`.",
)
NO_INIT = Diagnosis(
    "no __init__", "Python found no `__init__` in this class. Its name has two underscores on each side."
)
UNUSABLE = Diagnosis(
    "the result has the wrong form",
    "The check could not use what your code gave it. Are its type, names and keys just as the notebook asks? "
    "An object keeps only what is set on `self`.",
)
REFUSED = Diagnosis(
    "refuses a good call", "This call is a good one, so it must not be refused. Which of your conditions turns it away?"
)
MISUSE = frozenset({"TypeError", "LookupError", "AttributeError"})
PYTHONS_WORDS_FOR_ARGUMENTS = re.compile(r"TypeError: \S+\(\) (takes|missing|got) .*argument")


def explained(problem: Problem) -> list[FeedbackRow]:
    """What happened, and where if that is known."""
    explanation = EXPLANATIONS[problem.kind]
    return [(explanation.label, explanation.text.format(problem.detail)), *located(problem)]


def located(problem: Problem) -> list[FeedbackRow]:
    return [("At", f"{problem.place}\n{problem.line}")] if problem.place else []


def diagnosed(problem: Problem) -> Diagnosis:
    if problem.line.startswith("raise NotImplementedError"):
        return STUB
    if problem.kind != "raised":
        explanation = EXPLANATIONS[problem.kind]
        return Diagnosis(explanation.symptom, explanation.hint)
    if not problem.errors or "AssertionError" in problem.errors:
        return Diagnosis()
    if problem.detail.startswith("TypeError") and problem.detail.endswith("() takes no arguments"):
        return NO_INIT
    if PYTHONS_WORDS_FOR_ARGUMENTS.match(problem.detail):
        return ARGUMENTS
    if problem.place is None and MISUSE.intersection(problem.errors):  # no line of theirs ran: the check tripped
        return UNUSABLE
    hint = next((ERROR_HINTS[error] for error in problem.errors if error in ERROR_HINTS), "")
    return Diagnosis(f"stops with {problem.errors[0][:60]}", hint)
