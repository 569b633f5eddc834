"""Tries the fixes that rules propose, and decides which are made."""
