"""The pixels of the built-in tileset. Letters are colours of the palette; a dot is clear."""

PALETTE = {
    "k": "1f1b2d",  # outline
    "n": "343650",  # stone, from dark to light
    "s": "474c6b",
    "t": "626a8c",
    "u": "727b9e",
    "v": "98a2c0",
    "e": "b39c78",  # flagstones, from dark to light
    "f": "c9b48e",
    "g": "d3c09c",
    "b": "232338",  # the far wall of a side view
    "c": "2a2b43",
    "o": "6e4630",  # wood, from dark to light
    "p": "a06c42",
    "q": "c4915a",
    "l": "5f8f4e",  # moss
    "m": "8ab862",
    "w": "eef0f6",
    "r": "b8433f",
}

POOLS = {
    "water": ("3f7fb8", "8cc4e8"),
    "lava": ("d2492a", "ffb347"),
    "ice": ("a9d6e5", "eefaff"),
    "acid": ("6aa832", "c6f062"),
    "grass": ("5f9a52", "86bd68"),
    "sand": ("dcc47e", "efdfa8"),
    "mud": ("6e5138", "8f6f4e"),
    "pit": ("14121c", "2a2b43"),
}
"""The ground and the ripples of terrain that goes by these names."""
OTHER_POOLS = (
    ("8a63a8", "b797d1"),
    ("3f9c8f", "7fd0c0"),
    ("b8647f", "e39cb0"),
    ("b98a3c", "e3bd72"),
    ("5a6fc0", "97a8ea"),
)

FLAGSTONE = """
ggggggggggggggge
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
gffffffffffffffe
eeeeeeeeeeeeeeee
"""

WEAR = (
    """
    .......eg.......
    .......eg.......
    .......eg.......
    .......eg.......
    .......eg.......
    .......eg.......
    .......eg.......
    eeeeeeeeeeeeeee.
    ggggggggggggggg.
    """,
    """
    ..........e.....
    ..........e.....
    .........eg.....
    .........e......
    .......eege.....
    ......eg...e....
    ......e.........
    ................
    ................
    ................
    ...e............
    """,
    """
    ................
    ................
    ................
    ................
    ................
    ................
    ................
    ................
    ................
    ................
    ..........m.....
    ........m.l.m...
    ...m....l.l.l...
    ...l.....lll....
    """,
)

THRESHOLD = """
o
q
p
p
o
q
p
p
o
q
p
p
o
q
p
p
"""

WALL_TOP = """
uuuuuuusuuuuuuuu
tttttttsuttttttt
tttttttsuttttttt
tttttttsuttttttt
tttttttsuttttttt
tttttttsuttttttt
tttttttsuttttttt
ssssssssssssssss
uuuuuuuuuuuuuuus
utttttttttttttts
utttttttttttttts
utttttttttttttts
utttttttttttttts
utttttttttttttts
utttttttttttttts
ssssssssssssssss
"""

WALL_FACE = """
vvvvvvvv
sssnssss
sssnssss
nnnnnnnn
sssssssn
sssssssn
nnnnnnnn
nnnnnnnn
"""

TURF = """
mmmmmmmm
mmmmmmmm
lmllmmlm
llslllsl
s..ss..s
"""

BACK_WALL = (
    """
cccbcccc
cccbcccc
cccbcccc
bbbbbbbb
cccccccb
cccccccb
cccccccb
bbbbbbbb
"""
    * 2
)

RIPPLES = """
................
................
................
...***..........
..*...*.........
................
................
................
................
................
..........***...
.........*...*..
"""

WEAVE = (
    """
........
.*......
*.*.....
.*......
........
.....*..
....*.*.
.....*..
"""
    * 2
)

ARROW = """
................
................
.......oo.......
......oqqo......
.....oqqqqo.....
....oqqooqqo....
...oqqo..oqqo...
...ooo.oo.ooo...
......oqqo......
.....oqqqqo.....
....oqqooqqo....
...oqqo..oqqo...
...ooo....ooo...
................
................
................
"""

LADDER = (
    """
..qo........qo..
..qpqqqqqqqqpo..
..qpoooooooopo..
..qo........qo..
"""
    * 4
)

PLATFORM = """
qqqqqqqo
pppppppo
pppppppo
oooooooo
...oo...
"""

SPRING = (
    "\n................" * 8
    + """
..qqqqqqqqqqqo..
..pppppppppppo..
....kvvvvvvk....
......kuuk......
....kvvvvvvk....
......kuuk......
..kvvvvvvvvvvk..
..kkkkkkkkkkkk..
"""
)

LIFT = (
    """
.vvvvvvvvvvvvvk.
.uuuuuuuuuuuuuk.
.kkkkkkkkkkkkkk.
................"""
    + "\n.......uk.......\n.......uk.......\n................" * 4
)

PILLAR = """
................
....kkkkkkkk....
...kvvvvvvvvk...
..kvuuuuuuuuvk..
..kvuuuuuuuutk..
..kvuuuuuuuutk..
..kkttttttttkk..
...kkkkkkkkkk...
...kuttsttsnk...
...kuttsttsnk...
...kuttsttsnk...
...kuttsttsnk...
..kkuttsttsnkk..
..kuuttttttsnk..
..kkkkkkkkkkkk..
................
"""

SPIKES = """
........
........
........
........
...r....
...rk...
..krk...
..kwuk..
..kwuk..
.kwwuk..
.kwwutk.
.kwvutk.
kwwvutk.
kwvvutsk
kkkkkkkk
nnnnnnnn
"""
