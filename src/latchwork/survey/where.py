"""The survey's filters are in `latchwork.filters.language`."""

from latchwork.filters.language import Column, Filter, spelt

__all__ = ["Column", "Filter", "spelt"]
