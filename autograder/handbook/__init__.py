"""Generates the parts of the handbook that come from the course and the code. `mkdocs.yml` loads `hooks.py`."""
