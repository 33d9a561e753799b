"""Requirements, plans and the prover. Nothing here knows about tiles.

The prover's modules, in the order to read them:

    network       the input (places and arcs) and the output (a verdict)
    prover        the entry points
    regions       merges places between which the player moves freely
    facts         what a play has gained, as a set of bits
    state_graph   the graph that is searched: regions combined with switch settings
    flood         an approximate flood fill of that graph
    must_have     the facts that every play has at each vertex; `min_counts` counts items
    search        the exact search for what can be reached
    safety        the fast proof that no play gets stuck
    traps         the exact search for a play that gets stuck; `states` is its fallback
    plays         turns a result into steps; `explain` turns a loss into sentences

`plan_template` holds plans that vary. `template_faults` checks them, and `expansion` draws one.
"""
