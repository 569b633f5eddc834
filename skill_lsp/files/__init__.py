"""The disk with editor buffers over it, paths, globs, git, and what may be read and written."""
