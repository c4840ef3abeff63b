"""Tables, trial logs and rules, from files of every kind and back to them."""
