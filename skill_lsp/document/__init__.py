"""One file to located facts. Nothing here knows an agent or reads the disk."""
