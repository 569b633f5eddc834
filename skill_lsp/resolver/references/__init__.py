"""Finds the text that refers to a skill: calls, names in prose, names in settings, and paths."""
