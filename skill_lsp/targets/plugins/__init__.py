"""Plugins and the marketplaces that list them: what several agents share in reading and installing those."""
