"""Readings of a skill that several rules share."""
