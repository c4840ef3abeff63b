"""The live bench: keys change a session, and its lines go to the terminal."""
