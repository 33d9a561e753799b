"""Makes plans, and puts locks, keys and one-way passages on any graph."""
