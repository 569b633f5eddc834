"""Rules about what happens to a skill's files when git checks them out on another system."""
