"""Spans, edits, faults and wording: work on strings that knows no file format."""
