"""Result -> the terminal, the pages, `grades.csv` and `results.json`."""
