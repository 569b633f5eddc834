"""Text to located facts. Nothing here knows an agent."""
