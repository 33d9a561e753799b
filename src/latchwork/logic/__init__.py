"""Requirements, plans and the prover. Nothing here knows of tiles."""
