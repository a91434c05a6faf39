"""Result -> terminal, HTML, CSV, LMS sheets, nbgrader gradebook and Gradescope."""
