"""Writes Aseprite files, from the format's specification."""

import struct
import zlib

import numpy as np


def chunk(kind, body):
    return struct.pack("<IH", len(body) + 6, kind) + body


def layer(flags=1, kind=0, level=0, blend=0, opacity=255):
    tileset = struct.pack("<I", 0) if kind == 2 else b""
    head = struct.pack("<HHH4xHB3xH", flags, kind, level, blend, opacity, 1)
    return chunk(0x2004, head + b"a" + tileset)


def _cel(index, kind, body, x=0, y=0, opacity=255, z=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", index, x, y, opacity, kind, z) + body)


def cel(index, rows, raw=False, **place):
    pixels = np.array(rows, np.uint8)
    content = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    return _cel(index, 0 if raw else 2, struct.pack("<HH", *pixels.shape[1::-1]) + content, **place)


def linked_cel(index, frame):
    return _cel(index, 1, struct.pack("<H", frame))


def tilemap_cel(index, rows):
    codes = np.array(rows, "<u4")
    head = struct.pack("<HHH4I10x", *codes.shape[::-1], 32, 2**29 - 1, 2**31, 2**30, 2**29)
    return _cel(index, 3, head + zlib.compress(codes.tobytes()))


def tileset(tiles):
    pixels = np.array(tiles, np.uint8)
    content, (count, height, width) = zlib.compress(pixels.tobytes()), pixels.shape[:3]
    head = struct.pack("<IIIHH16xHI", 0, 6, count, width, height, 0, len(content))
    return chunk(0x2023, head + content)


def palette(colours):
    entries = b"".join(struct.pack("<H4BH", 1, *colour, 1) + b"n" for colour in colours)
    return chunk(0x2019, struct.pack("<III8x", len(colours), 0, len(colours) - 1) + entries)


def old_palette(colours):
    return chunk(0x0004, struct.pack("<HBB", 1, 0, len(colours)) + bytes(np.uint8(colours)))


def sprite(size, *frames, depth=32, flags=1):
    """Each frame is a list of chunks."""
    content = b"".join(
        struct.pack("<IHH4xI", 16 + len(b"".join(own)), 0xF1FA, len(own), len(own)) + b"".join(own)
        for own in frames
    )
    head = struct.pack("<IHHHHHI", 128 + len(content), 0xA5E0, len(frames), *size, depth, flags)
    return head.ljust(128, b"\0") + content


def rich_sprite():
    """32 by 16 pixels, with every kind of chunk that is read."""
    indexes = np.arange(32 * 16).reshape(16, 32) % 3
    first = [old_palette([(1, 2, 3)]), palette([(0, 0, 0, 0), (9, 9, 9, 255), (200, 0, 0, 128)])]
    first += [tileset(indexes[:4, :2].reshape(2, 2, 2)), layer(9), layer(kind=1)]
    first += [layer(level=1, blend=12), layer(kind=2), cel(0, indexes), linked_cel(2, 1)]
    first += [tilemap_cel(3, [[1, 1 | 2**29]])]
    return sprite((32, 16), first, [cel(2, [[1, 2]], raw=True)], depth=8)
