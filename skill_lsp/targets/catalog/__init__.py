"""Which of a target's skills are active, and how it lists them for its model."""
