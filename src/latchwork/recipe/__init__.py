"""The recipe's schema, and the pipeline that makes its levels. Nothing here reads a file."""

from latchwork.recipe.recipe import Recipe

__all__ = ["Recipe"]
