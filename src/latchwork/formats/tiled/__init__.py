"""Tiled's maps, tilesets and templates.

The XML and the JSON say the same things, so only `from_xml` and `to_xml` know of XML; all else
works on documents shaped like the JSON.

    file ──documents──▶ document ──schema, reading──▶ Drawing ──writing──▶ document ──▶ file
"""

MAX_MAP_BYTES = 128 << 20
MAX_DEPTH = 64
"""Of groups within groups, and of properties within properties."""
