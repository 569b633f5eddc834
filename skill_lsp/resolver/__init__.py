"""Discover, load, arrange, expand and resolve: what an agent does with the files on disk."""
