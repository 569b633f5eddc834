"""What changes for the agents between a commit and the working tree."""
