"""Settings for property tests. The examples are the same on every run."""

from hypothesis import HealthCheck, settings

quick = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
