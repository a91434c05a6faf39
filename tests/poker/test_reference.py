import itertools
import math
import signal
import subprocess
import sys
import time
from collections import Counter

import psutil
import pytest

from assignments.poker import ranks, shuffles
from assignments.poker.highcard_poker import deck, hand
from solutions.poker import calchand, dealcard, main, shuffledeck

COUNTS = {
    1: [2_063_880, 337_920, 123_552, 54_912, 9_180, 5_112, 3_744, 624, 32, 4, 0],
    2: [70_035_840, 12_587_520, 5_374_512, 3_075_072, 293_760, 261_968, 244_608, 87_360, 1_024, 128, 728],
}
DECKS = "Enter number of decks to play with: "
BET = "Place your bet: $"
SWAP = "Swap cards using index values and [], or 0 to keep all your cards: "
BAD_DECKS = "Incorrect input! Enter a positive integer value!"
BAD_BET = "Invalid bet! Must be positive integer! Cannot exceed current cash!"
REPEAT, TOO_MANY = "Duplicate values! Try again!", "Invalid number of cards to swap! Try again!"
BAD_INDEX = "Index values invalid! Try again!"
NOTHING_YET, LOST = "You currently have nothing! Jacks or Higher to win!", "You have nothing! You lose!"
TWO_PAIR_YET = "You currently have Two Pair! Your win level is 2"
# cash, bet, dealt, what it says, swap, drawn, final hand, what it says
SAMPLE = [
    (100, 1, "4H 3C 3C 9C 8D", NOTHING_YET, "0", "", "4H 3C 3C 9C 8D", LOST),
    (99, 1, "7D KH 9C AC 4H", NOTHING_YET, "[1 3 5]", "2C 5H JH", "KH AC 2C 5H JH", LOST),
    (
        98,
        1,
        "3C QC 3S 5D JS",
        NOTHING_YET,
        "[1 3 4]",
        "JH 6S 10S",
        "QC JS JH 6S 10S",
        "You have Pair! You win 1x your bet!",
    ),
    (98, 98, "5S 7H 5H 7S 6H", TWO_PAIR_YET, "5", "8C", "5S 7H 5H 7S 8C", "You have Two Pair! You win 2x your bet!"),
    (196, 196, "AD 3C 2H 2S 6S", NOTHING_YET, "[2 3 4 5]", "QC JD 6H 4H", "AD QC JD 6H 4H", LOST),
]
BAD_SWAPS = [
    ("[1 1]", [REPEAT]),
    ("[1 2 3 4 5 6]", [TOO_MANY, BAD_INDEX]),
    ("9", [BAD_INDEX]),
    ("-1", [BAD_INDEX]),
    ("[0 0]", [REPEAT, BAD_INDEX]),
]


def lines(codes):
    return [f"{n}: {card['value']} of {card['suit']}" for n, card in enumerate(hand(codes), 1)]


def test_the_sample_game_line_by_line(monkeypatch, capsys):
    script = [(DECKS, "1.2"), BAD_DECKS, (DECKS, "-1"), BAD_DECKS, (DECKS, "2")]
    for cash, bet, dealt, so_far, swap, _, final, result in SAMPLE:
        script.append(f"You have ${cash}")
        for bad in ["1000", "0", "1.2"] * (cash == 100):
            script += [(BET, bad), BAD_BET]
        script += [(BET, str(bet)), *lines(dealt), so_far]
        for bad, faults in BAD_SWAPS * (cash == 100):
            script += [(SWAP, bad), *faults]
        script += [(SWAP, swap), *lines(final), result, ("Play again? (Y/N): ", "y")]
    script += ["You are out of money!", "You leave with $0"]
    answers = (step[1] for step in script if isinstance(step, tuple))
    stacks = (hand(f"{row[2]} {row[5]}") for row in SAMPLE)

    def typed(prompt):
        print(prompt + (answer := next(answers)))
        return answer

    monkeypatch.setattr("builtins.input", typed)
    monkeypatch.setitem(main.__globals__, "shuffledeck", lambda cards: next(stacks) + cards)
    main()
    assert capsys.readouterr().out.splitlines() == ["".join(step) for step in script]


@pytest.mark.parametrize("decks", COUNTS)
def test_the_published_hand_counts(decks):
    counts = Counter()
    for scores in itertools.combinations_with_replacement(range(2, 15), 5):
        repeats = Counter(scores).values()
        suited = 4 * math.prod(math.comb(decks, n) for n in repeats)
        every = math.prod(math.comb(4 * decks, n) for n in repeats)
        for suits, ways in (("CCCCC", suited), ("CCCCD", every - suited)):
            codes = " ".join(ranks.FACES[score] + suit for score, suit in zip(scores, suits, strict=True))
            counts[calchand(hand(codes))] += ways
    assert [counts[rank] for rank in range(11)] == COUNTS[decks]


def test_the_hidden_tables_hold_every_kind_of_hand():
    rows = [row.split() for found, _ in ranks.tables().values() for (row,) in found]
    kinds = {(tuple(sorted(code[:-1] for code in row)), len({code[-1] for code in row}) == 1) for row in rows}
    assert len(kinds) == 2 * 6188


def test_a_sound_shuffle_trips_the_nearest_limit_less_than_once_in_a_billion():
    n, chance = shuffles.SHUFFLES, 1.4 / 52  # swapping each place with any other favours a place by under 1.4 times
    tail = sum(
        math.comb(n, k) * chance**k * (1 - chance) ** (n - k) for k in range(shuffles.MOST_IN_ONE_PLACE + 1, n + 1)
    )
    assert 52 * 52 * tail < 1e-12


def test_the_reference_leaves_its_arguments_alone():
    cards, five = deck(1), hand("AS 2C KD 2D 9H")
    shuffledeck(cards), dealcard(cards), calchand(five)
    assert (cards, five) == (deck(1), hand("AS 2C KD 2D 9H"))


PLAY = [sys.executable, "-c", "from autograder.cli.highcard import main; main()", "play", "poker"]


def test_a_seed_repeats_a_game_and_the_end_of_input_leaves_cleanly():
    games = [
        subprocess.run([*PLAY, "--seed", seed], input="1\n5\n[1, 2]\n", text=True, capture_output=True)
        for seed in "778"
    ]
    assert [(game.returncode, game.stderr) for game in games] == [(0, "")] * 3
    assert games[0].stdout == games[1].stdout != games[2].stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_leaves_cleanly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    default = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(PLAY, **pipes, **default) as game:
        assert game.stdout.readline().startswith(b"Course: ")
        assert game.stdout.read(len(DECKS)).decode() == DECKS
        while psutil.Process(game.pid).status() != psutil.STATUS_SLEEPING:  # Python misses one just before it reads
            time.sleep(0.01)
        game.send_signal(signal.SIGINT)
        assert (game.wait(20), game.stdout.read().strip(), game.stderr.read()) == (0, b"Goodbye!", b"")
