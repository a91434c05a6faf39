"""Beginners' mistakes, each as the edit that undoes it. A kind offers replacements for one node of a syntax tree."""

from collections.abc import Callable

from autograder.sandbox.edits.kinds import names, operators, sequences, statements, values
from autograder.sandbox.edits.kinds.nodes import Edits
from autograder.sandbox.edits.kinds.scope import Scope
from autograder.sandbox.edits.tree import Slot

# Each kind, in the words that the student reads.
KINDS: dict[str, Callable[[Slot, Scope], Edits]] = {
    "a wrong operator": operators.operator,
    "a number that is off": operators.number,
    "a wrong truth value": operators.truth,
    "two things in the wrong order": operators.swapped,
    "missing parentheses": operators.grouping,
    "a condition that tests too much, or too late": operators.condition,
    "a string's case or spelling": values.string,
    "a missing conversion": values.conversion,
    "a function or method that is not called": names.not_called,
    "a wrong or misspelt name": names.wrong_name,
    "a name or key that is misspelt each time": names.throughout,
    "a result that is not kept, or a name that is left out": names.dropped,
    "one list shared in several places": sequences.shared_list,
    "an item, a list and a tuple mixed up": sequences.item_or_list,
    "an item and its position mixed up": sequences.index,
    "a method that changes a list and returns None": sequences.in_place,
    "a list that is not in order": sequences.order,
    "what happens when there are no items": sequences.empty_case,
    "a missing return": statements.missing_return,
    "a wrong result": statements.wrong_result,
    "a line indented too far": statements.indentation,
    "a line in the wrong place": statements.misplaced,
    "a wrong or stray statement": statements.statement,
    "a line too many": statements.needless,
}
