"""Carved corridors in mixed recipes. `tests.carved` has their audit."""

from random import Random

from tests.mixed.directing import some


def carve(seed, table):
    """Its draws are its own, so that the recipe's other keys stay as they were."""
    random = Random(f"carving/{seed}")
    if "graph" not in table or random.random() < 0.6:
        return
    lengths = random.choice([[1, 12], [4, 20], [8, 40]])
    keys = {"corridors": "carved"} | some(random, 0.3, corridor_width=random.choice([2, 3]))
    keys |= some(random, 0.4, corridor_length=lengths) | some(random, 0.2, spacing=3)
    for each in table, *table.get("stage", ()):
        if "graph" in each:
            each["graph"] |= keys
