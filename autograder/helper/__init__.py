"""The loader and driver that students, stock nbgrader and the sandbox all run. Standard library only."""
