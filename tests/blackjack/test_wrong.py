"""Each mistake costs the checks of the rule that it breaks, and no others."""

import pytest

from tests.blackjack.programs import CLASSES, FLAT, lost, marked
from tests.grader import hasty_worker, loss, told

pytestmark = pytest.mark.usefixtures("marks_only")
RESULT = 'print(f"Player {i + 1}: {how}. Total ${money[i]:.2f}")'
DEAL = "        for hand in hands:\n            take(hand)\n            take(hand)\n"
DEALER = "        up, down = dealer_card(draw_card()), dealer_card(draw_card())\n"
ASK_ACE = "if 1 in values and total + 10 <= 21:"
DRAW = "while not dealer_check(dealer_total(dealer)):"

# The mistake: the checks that it costs, then each old and new text.
WRONG = {
    "a king is worth 13": ("dealer_card-pictures", '"King", 10', '"King", 13'),
    "a name is a number": ("dealer_card-numbers", "return str(card), card", "return card, card"),
    "card 0 is taken": ("dealer_card-range", "card < 1 or", "card < 0 or"),
    "a player's ace starts as 11": ("player_card-ace", "value = 1\n", "value = 11\n"),
    "the dealer draws on 17": ("dealer_check-17", "total >= 17", "total > 17"),
    "a busted dealer draws on": ("dealer_check-bust", "total >= 17", "17 <= total <= 21"),
    "moves in lower case only": ("hit_stick_double-case", '"Your move: ").lower()', '"Your move: ")'),
    "part of a move is taken": ("hit_stick_double-refuses", '["hit", "stick", "double"]', '"hit stick double"'),
    "a tie goes to the dealer": ("check_card_val-tie", "player_total < dealer_total", "player_total <= dealer_total"),
    "a busted dealer wins": ("check_card_val-dealer-bust", "if dealer_total > 21:", "if False:"),
    "two busts favour the player": (
        "check_card_val-bust",
        "if player_total > 21:",
        "if dealer_total <= 21 < player_total:",
    ),
    "a blackjack pays double": ("check_card_val-blackjack", "wager * 3 / 2", "wager * 2"),
    "a blackjack beats a blackjack": ("check_card_val-both", "player_blackjack and dealer_blackjack", "False"),
    "the ace is always 11": (
        "ace ace-again several-aces bad-ace",
        *(ASK_ACE, "total += 10 * values.count(1)\n    if False:"),
    ),
    "the ace is asked about even when 11 busts": ("ace-again several-aces 21", ASK_ACE, "if 1 in values:"),
    "11 may not make 21": ("ace-again several-aces", "total + 10 <= 21", "total + 10 < 21"),
    "all the player's aces go up together": ("several-aces", "total += 10\n", "total += 10 * values.count(1)\n"),
    "all the dealer's aces go down together": (
        "dealer-aces",
        "total -= 10\n        aces -= 1",
        "total -= 10 * aces; aces = 0",
    ),
    "the dealer draws on a soft 17": ("dealer-aces", DRAW, "while dealer_total(dealer) < 17 or dealer == [11, 6]:"),
    "the dealer draws once at most": ("dealer-draws dealer-aces", DRAW, DRAW.replace("while", "if")),
    "the dealer chases the players": (
        "dealer-sticks table",
        *(DRAW, "while dealer_total(dealer) < max([17] + [total for total in totals if total <= 21]):"),
    ),
    "a double does not end the turn": ("double", "wagers[i] *= 2\n                        break", "wagers[i] *= 2"),
    "a double deals no card": (
        "double",
        "                    take(hand)\n",
        '                    if move == "hit": take(hand)\n',
    ),
    "a bust does not end the turn": ("bust", "while total < 21:", "while total != 21:"),
    "a move is asked for on 21": ("21", "while total < 21:", "while total <= 21:"),
    "any 21 is a blackjack": ("21", "naturals.append(natural)", "naturals.append(total == 21)"),
    "the players play on against a blackjack": ("dealer-natural", " and not dealer_bj:", ":"),
    "only an ace that comes first makes a blackjack": ("natural", "sorted(hand) ==", "hand =="),
    "the hole card is shown": ("face-down", 'print("Dealer:", up[0])', 'print("Dealer:", up[0], down[0])'),
    "the dealer's draws are not shown": ("cards", 'print("Dealer draws", name)', "pass"),
    "the dealer's fourth card is not shown": (
        "cards",
        '"Dealer draws", name)',
        '"Dealer draws", name * (len(dealer) < 3))',
    ),
    "only the first player's hits are shown": (
        "cards",
        "                    take(hand)\n",
        "                    hand.append(player_card()[1]) if i else take(hand)\n",
    ),
    "only the first player's hand is shown": (
        "cards",
        DEAL,
        DEAL.replace("take(hand)", "take(hand) if hand is hands[0] else hand.append(player_card()[1])"),
    ),
    "a wager has an upper limit": ("wagers", "if wager > 0:", "if 0 < wager <= 10000:"),
    "the dealer is dealt first": ("deal", DEAL + DEALER, DEALER + DEAL),
    "cards go round one at a time": ("deal", DEAL, "        for hand in hands + hands:\n            take(hand)\n"),
    "everyone's winnings go to one player": ("table", "money[i] += amount", "money[0] += amount"),
    "everyone plays for the last wager": ("table", "wagers[i], naturals", "wagers[-1], naturals"),
    "the winnings are not added up": ("running", "money[i] += amount", "money[i] = amount"),
    "a win pays twice": ("win", "money[i] += amount", "money[i] += amount * (2 if amount > 0 else 1)"),
    "a loss costs nothing": ("loss", "money[i] += amount", "money[i] += max(amount, 0)"),
    "the winnings start at 100": ("win", "[0] * count", "[100] * count"),
    "no dollar sign": ("winnings", "Total $", "Total "),
    "no minus sign": ("winnings", "${money[i]:.2f}", "${abs(money[i]):.2f}"),
    "winnings only at the end": (
        "winnings",
        *(RESULT, "pass", "\n\nif __name__", '    print(*[f"${each:.2f}" for each in money])\n\n\nif __name__'),
    ),
    "each round's result in words, and no running total": (
        "winnings running",
        *(RESULT, 'print("You", "lose" if amount < 0 else "win", f"${abs(amount)}")'),
    ),
    "the players share one hand": ("table", "[[] for i in range(count)]", "[[]] * count"),
    "whole dollars only": ("wagers", "float(input(", "int(input("),
    "a wager of 0 is taken": ("bad-wager", "if wager > 0:", "if wager >= 0:"),
    "a word for a wager crashes": (
        "bad-wager",
        *("return wager\n        except ValueError", "return wager\n        except KeyError"),
    ),
    "eight may play": ("bad-players", "count <= 7", "count <= 8"),
    "one may not play": ("bad-players", "1 <= count", "1 < count"),
    "seven may not play": ("table", "count <= 7", "count < 7"),
    "any other ace is 1": ("bad-ace", 'while answer != "1" and answer != "11":', "while False:"),
    "a bad ace is asked again only once": ("bad-ace", 'while answer != "1"', 'if answer != "1"'),
    "maybe means no": ("bad-again", 'while again not in ["y", "n"]:', "while False:"),
    "y and n in lower case only": ("again", '? ").lower()', '? ")'),
    "n does not end the game": ("again", 'while again == "y":', "while again:"),
}
COUNT = "    count = get_players()\n"
DEPARTURES = {
    "ready to play?": ("again", COUNT, '    if input("Ready to play? ") != "y":\n        return\n' + COUNT),
    "a table limit": ("again", COUNT, COUNT + '    limit = float(input("Table limit? "))\n'),
    "insurance": (
        "again",
        "        totals = []\n",
        '        if up[1] == 11: input("Insurance? ")\n        totals = []\n',
    ),
    "the players are counted in every round": (
        "again",
        *(COUNT, "", "[0] * count", "[0] * 7", "        wagers = [", f"    {COUNT}        wagers = ["),
    ),
    "the game asks for stand, and for yes or no": (
        "again bad-move",
        "move = hit_stick_double()",
        'move = ""\n                    while move not in ("hit", "stand", "double"): move = input().lower()',
        *('move == "stick"', 'move == "stand"', '"y"', '"yes"', '"n"', '"no"'),
    ),
    "the ace is high or low": (
        "bad-ace",
        *('answer != "1" and answer != "11"', 'answer not in ("hoch", "tief")', '== "11"', '== "hoch"'),
        *("Ace: 1 or 11?", "Ass hoch oder tief?"),
    ),
    "text is added to the winnings": ("running", RESULT, 'print("Total $" + money[i])'),
    "only one round": ("again running", 'while again == "y":', 'if again == "y":'),
    "another round is never offered": (
        "again bad-again",
        *('again = input("Again? ").lower()', 'again = "y"'),
    ),
}
HALF = len(WRONG) // 2


# Two to a program, which halves the time and shows that neither hides or spreads the other.
@pytest.mark.parametrize("mistakes", list(zip([*WRONG][:HALF], [*WRONG][HALF:], strict=True)), ids=" + ".join)
def test_mistakes_cost_their_own_checks(mistakes):
    (checks, *changes), (more_checks, *more_changes) = (WRONG[mistake] for mistake in mistakes)
    result = marked(FLAT, *changes, *more_changes)
    assert lost(result) == {*checks.split(), *more_checks.split()}
    assert 0 < loss(result) <= 8


@pytest.mark.parametrize("name", DEPARTURES)
def test_a_departure_from_the_dialogue_costs_only_the_check_of_that_rule(name):
    checks, *changes = DEPARTURES[name]
    result = marked(FLAT, *changes)
    assert lost(result) == {*checks.split()}
    assert 0 < loss(result) <= 3


def test_extra_amounts_do_not_hide_a_tie_that_is_lost():
    lose_ties = '        won = won or -p.bet\n        print(f"Seat {p.number}: was'
    assert lost(marked(CLASSES, '        print(f"Seat {p.number}: was', lose_ties)) == {"tie"}


@pytest.mark.parametrize(
    ("question", "line", "added"),
    [
        ("Your name?", "    money = [0]", '    names = [input("Your name?") for i in range(count)]\n'),
        ("Press Enter", '            print("Dealer draws"', '            input("Press Enter")\n'),
    ],
    ids=["names", "a pause before the dealer draws"],
)
def test_a_name_or_a_pause_costs_one_check(question, line, added):
    result = marked(FLAT, line, added + line)
    assert lost(result) == {"again"}
    assert told(result, "blackjack-again")["Dialogue"].endswith(question)


@pytest.mark.parametrize(
    ("old", "new", "checks"),
    [
        ("money[i] += amount", "money[i] += min(amount, 500)", "win wagers"),
        ("wagers[i] *= 2", "wagers[i] += min(wagers[i], 500)", "double"),
        ('str(i + 1) + " bets', 'str(i) + " bets', "table"),
    ],
    ids=["a large win is cut", "a large wager is not doubled", "a prompt names the wrong player"],
)
def test_a_game_that_looks_right_is_charged(old, new, checks):
    assert lost(marked(FLAT, old, new)) == {*checks.split()}


def test_a_game_may_not_throw_out_a_player_who_is_behind():
    assert lost(marked(FLAT, 'while again == "y":', 'while again == "y" and min(money) >= 0:')) == {"running"}


def test_rounds_whose_money_is_never_shown_are_left_open():
    result = marked(FLAT, RESULT, "print(how)")
    assert "winnings" in lost(result) and result.status == "pending"
    assert loss(result) - result.open <= 9


def test_feedback_gives_the_call_the_card_and_one_hint():
    result = marked(FLAT, "value = 1\n", "value = 11\n", "wagers[i] *= 2", "pass")
    assert told(result, "player_card-ace") == {
        "Card drawn": "draw_card() gave 1",
        "You called": "player_card()",
        "It returned": "('Ace', 11); expected ('Ace', 1)",
        "Hint": "A player's ace starts as 1. The game asks whether to make it 11.",
    }
    game = told(result, "blackjack-double")
    assert "Player 1: 5 6 9; dealer: 10 8" in game["Cards"]
    assert "«double»" in game["Dialogue"]
    assert "winnings at $103.00" in game["Expected"]


def test_a_dealer_who_never_stops_is_caught_at_the_loop():
    result = marked(FLAT, "        total -= 10\n        aces -= 1\n", "        pass\n", at=hasty_worker("blackjack"))
    assert lost(result) == {"dealer-aces"}
    assert "while total > 21 and aces > 0:" in told(result, "blackjack-dealer-aces")["At"]
