"""What a key means, and what the agents do with the text under the cursor."""
