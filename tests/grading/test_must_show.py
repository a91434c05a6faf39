"""`must_show` finds facts in a student's own wording."""

import pytest

from autograder.kit.records.messages import Problem
from autograder.kit.testing.runs import CheckFailed, Run


def run_of(*screens, offered=None, waiting=False):
    run = Run("")
    run.screens, run.answers = list(screens), ["x"] * (len(screens) - 1)
    run.answers_offered = len(run.answers) if offered is None else offered
    run.problem = Problem("input") if waiting else None
    return run


@pytest.mark.parametrize(
    ("screen", "fact"),
    [("Two LLAMAS!", "llama"), ("a\n  b", "a b"), ("Sum:42.0.", 42), ("1,440 min", 1440), ("5-3", 3), ("is -3", -3)],
)
def test_a_fact_is_found_and_nothing_else_is(screen, fact):
    run_of(screen).must_show(fact)
    with pytest.raises(CheckFailed, match="to see"):
        run_of("420 is 3.5 or -1440").must_show(fact)


def test_order_counts_only_if_asked_for():
    run_of("104,117,130").must_show(130, 104)
    with pytest.raises(CheckFailed, match="104, in its turn"):
        run_of("104,117,130").must_show(130, 104, in_order=True)


def test_the_standing_prompt_and_longer_words_do_not_count_against_it():
    prompt = "Guess (I say higher or lower): "
    run = run_of(prompt, f"Higher, you slowerpoke\n{prompt}", f"Lower or higher\n{prompt}", "Yes")
    run.must_show("higher", but_not=["lower"], after=1)
    with pytest.raises(CheckFailed, match="not to see 'higher'"):
        run.must_show("lower", but_not=["higher"], after=2)


@pytest.mark.parametrize(
    ("run", "said"),
    [(run_of("?", "42", offered=2), "It ended here"), (run_of("?", "42?", waiting=True), "asked another")],
)
def test_it_must_take_just_the_answers(run, said):
    with pytest.raises(CheckFailed, match=said):
        run.must_show(42)
