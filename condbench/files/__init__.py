"""Tables and rules, from files and back to them."""
