"""A room's inside as a graph. It is made once for each variant, and every step reads the same one.

| module | answers | for |
| --- | --- | --- |
| `graph` | which places a room has, and the arcs between them | the proof, and those below |
| `contents` | the tiles, doorways and spots that a graph is made from | |
| `reach` | where a player with certain items can go | cutting doors, and `routes` |
| `routes` | which doorways are safe to use, and where the start, goal and items can be | layouts |
| `needs` | which items each route needs | `check` |
| `merged_regions` | the fewest places that describe the room | the planner |
"""
