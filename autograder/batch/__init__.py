"""A whole class: reads each hand-in, grades what has changed in parallel, and writes the reports."""
