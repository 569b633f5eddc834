"""What a skill or a plugin can do, each thing with its place."""
