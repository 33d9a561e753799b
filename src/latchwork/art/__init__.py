"""What rooms and levels look like, in terms that do not depend on the editor."""
