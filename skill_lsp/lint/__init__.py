"""Findings, fixes, suppression and the baseline."""
