"""Rules about links and paths to other files."""
