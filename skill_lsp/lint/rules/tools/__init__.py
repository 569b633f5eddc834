"""Rules about tool names, tool rules and hooks."""
