"""The showdown: its notebook, hidden deals and leaderboard."""
