"""Each format has `render`, which turns the result of a check into text."""
