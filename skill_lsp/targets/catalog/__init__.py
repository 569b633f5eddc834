"""How a target's skills stand to each other, and how it lists them for its model."""
