"""Hand-made rooms in, proven levels out."""
