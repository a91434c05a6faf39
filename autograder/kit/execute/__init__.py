"""Compiles student code, loads it, limits it and patches it."""
