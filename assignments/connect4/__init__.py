"""The Connect 4 project: its notebooks, its robot and its hidden tests."""
