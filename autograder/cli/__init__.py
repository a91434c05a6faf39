"""The two commands. They only parse and call."""
