"""Times highcard beside its last release. `__main__.py` lists the rows, and each other file times some of them."""
