"""Loads student code, limits it and patches it. Standard library only, as it also runs on students' computers."""
