"""Runs student code in a confined child. Only data crosses."""
