"""Filters on levels, such as `route > 120`: for a recipe's `require`, and for `--where`."""
