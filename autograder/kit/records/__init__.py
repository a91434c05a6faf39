"""Plain data that the rest of the kit passes round: cells, plans, messages and values."""
