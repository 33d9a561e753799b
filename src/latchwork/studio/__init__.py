"""The studio: a page on which to see, replay and play a recipe's levels as its files are edited."""
