"""Adds JupyterLite to the handbook, so that students can do the assignments in a browser.

`build.py` writes the site's `lite/` folder. Two things of ours run there: `extension/` in the page, which looks after
the student's files, and `cell_limits.py` in each kernel.
"""

from autograder.handbook.lite.build import add_notebooks
from autograder.handbook.lite.pages import address, setup_text

__all__ = ["add_notebooks", "address", "setup_text"]
