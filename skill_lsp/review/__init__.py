"""Views for someone who reviews skills: what they can do, and what a change to them does."""
