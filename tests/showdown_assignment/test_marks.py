"""Right programs lose nothing, and wrong ones lose just the checks of the rule that they break."""

import pytest

from assignments.showdown.highcard_showdown import INIT_SECONDS
from assignments.showdown.race import WORKLOADS
from autograder.sandbox.connections import Connection
from tests.built_in import HEADER, assignment, reference_files
from tests.files import edited
from tests.grader import failed, told
from tests.showdown_assignment.samples import marked, program

pytestmark = pytest.mark.usefixtures("marks_only")
EVERY = {check.id for check in assignment("showdown").checks}


def having(*words):
    return {name for name in EVERY if any(word in name for word in words)}


RETURN, RESULT, TABLES = "return result, best1, best2", "(score1 < score2) - (score1 > score2)", "    return runs\n"
WILD = "wild_card if wild_card_allowed else None"
ENDS, FIVES, MEMORY, INIT = having("ends"), having("best-five"), having("memory"), having("init")
OTHER_RANKS = {"modes-every-rank", "modes-low-ranks", "modes-high-ranks"}
ONLY_PAIRS = "[c for c in rest if sum(c % 13 == d % 13 for d in rest) < 3]"
# What is changed in a right program; the checks that it then loses; and words from the hint of one of them.
WRONG = {
    "no low ace": (["    runs.append((3, {12, 0, 1, 2, 3}))\n", ""], {*ENDS, "best-five-awkward"}, "A-2-3-4-5"),
    "a low ace counts high": (["runs.append((3,", "runs.append((12,"], ENDS, "top card is the five"),
    "straights wrap": (
        [TABLES, "    return [(12, {11, 12, 0, 1, 2}), *runs]\n"],
        {*ENDS, "best-five-awkward"},
        "cannot wrap",
    ),
    "any straight beside a flush": (
        ["find_straight(suited, wilds, runs)", "find_straight(suited, wilds, runs) or straight"],
        {"classes-straight-flushes", "wilds-ends", "best-five-awkward"},
        "the same five cards",
    ),
    "two triples are no full house": (
        ["find_group(2, rest, [])", f"find_group(2, {ONLY_PAIRS}, [])"],
        {"classes-houses", "best-five-awkward"},
        "Two sets of three",
    ),
    "no kickers": (
        [RESULT, "(score1[:2] < score2[:2]) - (score1[:2] > score2[:2])"],
        {"kickers-rest", "wilds-flushes", "wilds-kickers"},
        "three kickers",
    ),
    "the fifth card is left out": (
        [RESULT, "(score1[:5] < score2[:5]) - (score1[:5] > score2[:5])"],
        {"kickers-rest", "wilds-flushes"},
        "all five cards",
    ),
    "suits break ties": (
        [RESULT, "1 if (score1, max(hand1)) < (score2, max(hand2)) else -1"],
        {"kickers-ties", "wilds-flushes", "wilds-kickers"},
        "Only the best five",
    ),
    "no wild cards": ([WILD, "None"], having("wild") - MEMORY - INIT | OTHER_RANKS | {"modes-changing"}, "wild card"),
    "twos cannot be wild": (
        ["wild_card_allowed else", "wild_card_allowed and wild_card else"],
        OTHER_RANKS - {"modes-high-ranks"},
        "Rank 0",
    ),
    "wild when wilds are off": ([WILD, "wild_card"], {"modes-changing"}, "Nothing is wild"),
    "no five of a kind": (
        [", (5, 9, None)", ""],
        {"wilds-five-of-a-kind", "wilds-four", "best-five-many-wilds"},
        "may repeat a card",
    ),
    "a flush with two aces": (["missing[: len(wilds)]", "[12] * len(wilds)"], {"wilds-flushes"}, "only one ace"),
    "a wild card tops the ace": (["range(12, 3, -1)", "range(13, 3, -1)"], {"wilds-kickers"}, ""),
    "a spare wild card is a sixth": (["+ wilds)[:5]", "+ wilds)"], {"best-five-wild"}, "five of the hand's own"),
    "straights always count": (
        ["    if valid:", "    if True:"],
        having("modes", "no-straights") - {"modes-every-rank"},
        "only a pair",
    ),
    "one mode alone is wrong": (["    if valid:", "    if valid or wild == 12:"], {"modes-high-ranks"}, "Without"),
    "a low ace is missed only with twos wild": (
        ["    runs.append(", "    if not (wild_card_allowed and wild_card == 0):\n        runs.append("],
        {"modes-every-rank"},
        "A-2-3-4-5",
    ),
    "the first rules are kept": (
        [
            "    wild = wild_card if",
            "    wild_card_allowed = vars(judge).setdefault('on', wild_card_allowed)\n    wild = wild_card if",
        ],
        {"modes-changing"},
        "other rules before",
    ),
    "the first five cards": ([RETURN, "return result, hand1[:5], hand2[:5]"], FIVES, "greatest strength"),
    "the result alone": ([RETURN, "return result"], FIVES, "the loser too"),
    "the winner's five comes first": (
        [RETURN, "return (result, best2, best1) if result == 1 else (result, best1, best2)"],
        FIVES,
        "whichever wins",
    ),
    "a wild card is not itself": (
        [RETURN, "return result, best1, [51 if c % 13 == wild else c for c in best2]"],
        {"best-five-wild", "best-five-many-wilds"},
        "as itself",
    ),
    "init allows 13": (["<= 12:", "<= 13:"], {"init-refuses"}, "highest rank is 12"),
    "init minds the rank with wilds off": (["if wild_card_allowed and not 0", "if not 0"], {"init-wilds-off"}, ""),
    "a big global": ([TABLES, "    global TABLE\n    TABLE = bytes(1_100_000)\n" + TABLES], MEMORY, "Globals"),
    "a table that is built late": (
        ["    options = [", "    judge.table = vars(judge).get('table') or bytes(1_100_000)\n    options = ["],
        MEMORY,
        "caches",
    ),
    "the sign is backwards": (
        [RESULT, "(score1 > score2) - (score1 < score2)"],
        EVERY - FIVES - MEMORY - INIT - {"kickers-ties"},
        "-1 when hand 1 is higher",
    ),
    "always a tie": ([RETURN, "return 0 * result, hand1[:5], hand2[:5]"], EVERY - INIT, "the two best fives"),
    "always hand 1": ([RETURN, "return -1, hand1[:5], hand2[:5]"], EVERY - INIT, ""),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_program_loses_its_own_checks(name):
    changes, lost, words = WRONG[name]
    result = marked(program("counting", *changes))
    assert failed(result) == lost
    assert any(words in told(result, check).get("Hint", "") for check in lost)


@pytest.mark.parametrize("name", ["search", "masks", "counting"])
def test_a_right_program_earns_everything(name):
    assert marked(program(name)).total == 100


def test_the_oracle_earns_everything_though_it_has_a_cache():
    assert marked(HEADER + reference_files("showdown")["oracle.py"]).total == 100


def test_init_runs_once_for_each_set_of_rules_and_seldom_enough_for_eight_minutes(monkeypatch):
    inits, send = [], Connection.__call__

    def noting(connection, requests, answerer):
        inits.extend(request.text for request in requests if request.text.startswith("private_data = compare"))
        return send(connection, requests, answerer)

    monkeypatch.setattr(Connection, "__call__", noting)
    assert marked(program("counting")).total == 100
    assert len(inits) - len(set(inits)) == 1  # the test of changing rules goes back to a set that another has had
    assert (len(inits) + len(WORKLOADS)) * INIT_SECONDS < 8 * 60


def test_trials_left_in_the_file_are_not_counted_as_tables():
    assert marked(program("counting") + "\nprivate_data = bytes(2_000_000)\nruns = bytes(2_000_000)\n").total == 100


def test_a_missing_init_costs_nothing_where_it_is_not_needed():
    text = edited(
        program("counting"), "def compare_poker_hands_init(", "def prepare(", ", private_data)\n", ", RUNS)\n"
    )
    assert failed(marked(text + "\nRUNS = prepare(False, 0, True)\n")) == INIT | MEMORY


def test_a_crash_in_init_is_shown_where_it_stops_the_comparison():
    lines = told(marked(program("counting", TABLES, "    return runs[99]\n"), "classes-pairs"), "classes-pairs")
    assert lines["You called"] == "private_data = compare_poker_hands_init(False, 0, True)"
    assert lines["It raised"].startswith("IndexError")


def test_a_failing_call_can_be_pasted():
    from assignments.showdown.highcard_showdown import hand

    text = program("counting", *WRONG["two triples are no full house"][0])
    lines = told(marked(text, "classes-houses"), "classes-houses")
    setup, call = lines["You called"].split("\n")
    names = {"hand": hand}
    exec(f"{text}\n{setup}", names)
    assert lines["It returned"].startswith(f"the result {eval(call, names)[0]} ")
    assert "(a full house)" in lines["Best fives"]
