"""Cards and boards, drawn by the same helpers as in the notebooks.

Each function imports its own game, as a course may have only some of them.
"""

from autograder.handbook.markup import table
from autograder.helper import Picture


def poker_hands(*hands: str) -> str:
    """The reference names each hand, so a picture cannot stand in the wrong row."""
    from assignments.poker import highcard_poker as poker
    from solutions.poker import calchand
    from solutions.poker.poker import NAMES, PAYS

    rows = []
    for cards in map(poker.hand, hands):
        rank = calchand(cards)
        rows.append((rank, NAMES[rank], f"{PAYS[rank]}x", poker.draw(cards)._repr_svg_()))
    return table(["Rank", "Hand", "Pays", "Example"], rows, numbers=[0, 2])


def blackjack_cards(caption: str, *cards: str) -> str:
    from assignments.blackjack import highcard_blackjack as blackjack

    return _figure(blackjack.picture(*map(int, cards)), caption)


def connect4_board(caption: str, moves: str, *ringed: str) -> str:
    """Each of `ringed` is two digits: a row and a column."""
    from assignments.connect4 import highcard_connect4 as connect4

    ring = [(int(place[0]), int(place[1])) for place in ringed]
    return _figure(connect4.picture(connect4.board_after(moves), ring), caption)


def showdown_cards(caption: str, cards: str, wild_card: str = "") -> str:
    from assignments.showdown import highcard_showdown as showdown

    return _figure(showdown.draw(showdown.hand(cards), int(wild_card) if wild_card else None), caption)


def _figure(picture: Picture, caption: str) -> str:
    return f'<figure class="picture">{picture._repr_svg_()}<figcaption>{caption}</figcaption></figure>'
