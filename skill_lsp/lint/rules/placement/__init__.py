"""Rules about where a skill is, and how it fits among the others."""
