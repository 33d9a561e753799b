"""From arranged rooms to proven tiles: locks, stamping and the proof."""
