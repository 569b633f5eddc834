"""Rules about the names by which skills and subagents call on each other."""
