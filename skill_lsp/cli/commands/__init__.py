"""Each command has `configure`, which adds its options, and `run`, which gives its exit status."""
