"""Where a player can go: terrain, and the one set of moves."""
