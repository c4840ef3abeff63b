"""Other simulators' files, read to the same design that a trial list gives."""
