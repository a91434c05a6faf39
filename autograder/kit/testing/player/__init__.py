"""Plays a student's game, answering each question by what it is."""
