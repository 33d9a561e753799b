"""`corridors = "carved"`: rooms are placed apart, and a corridor is dug for each passage."""
