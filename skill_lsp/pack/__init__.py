"""`pack`: one skill as a zip for upload."""
