"""Whether the model can choose a skill, what is in the way, and which others it may choose instead."""
