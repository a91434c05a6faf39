"""Blackjack for one or more players. `blackjack.py` is also a valid hand-in, header and all."""

from .blackjack import check_card_val, dealer_card, dealer_check, draw_card, hit_stick_double, main, player_card

__all__ = ["check_card_val", "dealer_card", "dealer_check", "draw_card", "hit_stick_double", "main", "player_card"]
