"""How a target reads one file into a skill."""
