"""The live bench, as a Textual app."""
