"""Where a target looks for skills, and which files it finds there."""
