"""Rules about inline shell."""
