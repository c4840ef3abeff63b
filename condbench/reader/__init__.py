"""Turns text in our own notation into a table."""
