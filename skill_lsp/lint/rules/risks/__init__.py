"""Rules about content that may do harm."""
