"""From an editor's drawing to a room's map: one mapping for Tiled, LDtk and Godot.

drawing ──vocabulary──▶ symbol grid ──outline──▶ rooms
          what each     terrain, things          text in the legend's
          name means    and door marks           characters, and its art
"""
