"""Runs a machine over columns, and gives its frames and traces."""
