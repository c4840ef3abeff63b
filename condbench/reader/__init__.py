"""Turns text into a table, and a table back into text."""
