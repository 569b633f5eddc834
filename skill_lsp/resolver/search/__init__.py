"""Ranks skills for a query, which may be a name, some keywords or a whole request."""
