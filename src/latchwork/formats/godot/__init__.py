"""Scenes for Godot 4.3 and later."""
