"""How a message calls a skill, and what prompt comes of it."""
