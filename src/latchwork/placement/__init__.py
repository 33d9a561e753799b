"""The core under every layout: which rooms suit a position, which is drawn, and the rules."""
