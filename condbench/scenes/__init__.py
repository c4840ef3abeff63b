"""What is being looked at, worked out and frozen, so that the panels only have to draw."""
