"""Rules about arguments and variables in the body."""
