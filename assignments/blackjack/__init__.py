"""The blackjack project: its notebooks, its robot player and the hidden cases."""
