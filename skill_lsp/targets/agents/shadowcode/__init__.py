"""ShadowCode. `target.py` holds the `Target`, and the other modules its larger parts."""
