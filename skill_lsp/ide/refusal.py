"""How a feature declines a request."""


class Refusal(Exception):
    """A request that cannot be met, for a reason that the user should read."""
