"""The edits that rename an argument or a skill, and the reasons to refuse."""
