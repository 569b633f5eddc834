"""Runs a skill's inline shell, for `run --exec`."""
