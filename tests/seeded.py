"""Settings and text for property tests. The examples are the same on every run."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

quick = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

MARKS = [
    *":#[]{}*&!|>'\"`@%\\,-?$\t\r\n\0 ",
    ": ",
    " #",
    "\n  ",
    "\n- ",
    "---",
    "\ufeff",
    "\u2028",
    "😀",
    "tide",
    "1.10",
    "$1",
    "](a",
]
soup = st.lists(st.sampled_from(MARKS), max_size=10).map("".join)
