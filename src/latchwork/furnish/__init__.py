"""What is added to arranged rooms: random tiles, mobs and loot."""
