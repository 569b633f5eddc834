"""The body as CommonMark: code, headings and links."""
