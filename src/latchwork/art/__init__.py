"""What rooms and levels look like, in terms that belong to no one editor."""
