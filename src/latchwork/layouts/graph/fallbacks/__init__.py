"""Slower methods for tightly connected plans, used when a search along a rough sketch stalls."""
