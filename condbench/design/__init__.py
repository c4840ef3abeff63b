"""What a table says, and the columns that follow from it."""
