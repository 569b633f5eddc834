"""Rules that look for a fault themselves: one module for each, in a folder for each subject."""
