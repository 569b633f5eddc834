"""Rules about the scripts that a skill runs, and the paths by which it reaches them."""
