"""Rules about the description and the body as writing."""
