"""Putting changed settings into a recipe's file."""

import os
import shutil
import tomllib
from textwrap import dedent

import pytest

import latchwork
from latchwork.errors import BadInput, Impossible
from latchwork.formats import EXAMPLES, examples
from latchwork.studio import controls, saving, workspace
from latchwork.studio.changes import WrittenRecipe
from latchwork.studio.toml_editing import with_edits
from latchwork.studio.workspace import LevelSpec, OpenedFile, version_of

CAVE = {"name": "cave", "rooms": [3, 4]}
# Each is a file before and after: "-" marks a line that goes, and "+" one that comes.
EDITS = {
    "comments stay with their keys and headers": (
        1,
        {"grow.core_rooms": 35, "grow.bounds": [96, 64], "progression.keys": 2},
        """
         [grow]
        -core_rooms = 26  # the goal comes on top
        +core_rooms = 35  # the goal comes on top
        +bounds = [96, 64]

         # Monsters.
         [populate]
         clearance = 0x10
        +
        +[progression]
        +keys = 2
        """,
    ),
    "dotted keys and inline tables in any case": (
        1,
        {"grow.core_rooms": 4, "grow.floors": 2, "populate.clearance": 2, "movement.width": 2},
        """
        -Grow.Core_Rooms = 3  # few
        +Grow.Core_Rooms = 4  # few
        +Grow.floors = 2
        -populate = { Clearance = 1 }  # safe
        +populate = { Clearance = 2 }  # safe
        -movement = { diagonal = true }
        +movement = { diagonal = true, width = 2 }
        """,
    ),
    "a layout outlives its last dotted key": (
        1,
        {"grow.core_rooms": None},
        """
         include = []
        -grow.core_rooms = 3
        +
        +[grow]
        """,
    ),
    "comments inside a list": (
        1,
        {"grow.paths": [{"role": "wet", "after": 9}, {"role": "hot"}]},
        """
         [grow]
         paths = [
        -  { role = "cold", name = "ice" },  # late
           # The long one.
        -  { role = 'wet', after = 7 },  # early
        +  { role = 'wet', after = 9 },  # early
        -  { role = "dry" },
        +  { role = "hot" },
         ]
        """,
    ),
    "a mask is drawn, above a table inside its own": (
        1,
        {"grid.mask": "..#\n...\n", "grid.special": {"shop": 2, "old inn": {"dead_end": True}}},
        """
         [grid]
         rooms = 3
        +mask = '''
        +..#
        +...
        +'''

         # One of each.
         [grid.special]
        -shop = 1  # by the start
        +shop = 2  # by the start
        -vault = 1
        +"old inn" = { dead_end = true }
        """,
    ),
    "areas": (
        1,
        {"area": [{"name": "sea", "rooms": [1, 2], "colour": "teal", "tags": []}, CAVE]},
        """
         [grow]

         [[area]]
         name = "sea"  # first
         rooms = [1, 2]
         colour = "teal"
        +tags = []
        +
        +[[area]]
        +name = "cave"
        +rooms = [3, 4]

         # Tiles.
         [legend]
        """,
    ),
    "a removed table leaves the next one's comment": (
        1,
        {"area": None},
        """
         [grow]
        -
        -[[area]]
        -name = "sea"
        -rooms = [1, 2]

         # Tiles.
         [legend]
        """,
    ),
    "only the stage that is shown changes": (
        2,
        {"grow.core_rooms": 9, "grow.compactness": None, "progression.keys": 1, "grid.rooms": 8},
        """
         [grow]
         core_rooms = 5
         compactness = 1

         [[stage]]

         [[stage]]
        -grow.core_rooms = 7
        +grow.core_rooms = 9
        +grow.compactness = 0.5
        +progression = { keys = 1 }

         # The last.
         [[stage]]
         [stage.grid]
         rooms = 4
        """,
    ),
    "a key with no default moves to the stages that keep it": (
        2,
        {"grow.bounds": None},
        """
         [grow]
        -bounds = [90, 90]

         [[stage]]
        +grow = { bounds = [90, 90] }

         [[stage]]

         [[stage]]
         grow.bounds = [70, 70]

         [[stage]]
         grid = {}
        """,
    ),
}


@pytest.mark.parametrize("case", EDITS)
def test_only_the_changed_keys_are_written(case):
    stage, overrides, lines = EDITS[case]
    lines = dedent(lines).strip("\n").split("\n")
    before, after = ("".join(f"{x[1:]}\n" for x in lines if x[:1] != gone) for gone in "+-")
    written = WrittenRecipe(tomllib.loads(before))
    assert with_edits(before, written.edits(stage, overrides)) == after
    assert WrittenRecipe(tomllib.loads(after)).table == written.edited(stage, overrides)


def copy_of(example, folder):
    return shutil.copytree(EXAMPLES / example, folder / example) / f"{example}.toml"


def save(path, *settings, stage=1):
    """Returns the level that the page would have shown."""
    workspace.refresh(0)
    spec = LevelSpec(OpenedFile(path), 1, stage, settings)
    version = version_of(path.read_bytes())
    saving.save(path, saving.edited(spec, version), version)
    return workspace.loaded_level(spec).level


def test_a_stage_is_tuned_though_another_would_refuse_the_key(tmp_path):
    path = copy_of("crypt", tmp_path)
    side = "[[stage]]\n[[stage]]\nprogression.abilities = ['rope']\n[[stage]]\n"
    path.write_text(path.read_text() + side)
    before = latchwork.load(path)
    shown = save(path, "progression.found_in={rope='loot'}", "grow.core_rooms=30", stage=2)
    after = latchwork.load(path)
    assert after.generate(1, stage=2) == shown != before.generate(1, stage=2)
    assert all(after.generate(1, stage=n) == before.generate(1, stage=n) for n in (1, 3))


def test_an_included_recipe_is_left_alone(tmp_path):
    included = copy_of("crypt", tmp_path)
    (path := included.with_name("mine.toml")).write_text('include = ["crypt.toml"]\n[grow]\n')
    assert save(path, "grow.core_rooms=8") == latchwork.load(path).generate(1)
    assert included.read_bytes() == examples()["crypt"].read_bytes()


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_the_bom_line_ends_permissions_and_a_link_are_kept(tmp_path, end):
    real = copy_of("crypt", tmp_path)
    old = b"\xef\xbb\xbf# Mixed.\n" + real.read_bytes().replace(b"\n", end).rstrip()
    real.write_bytes(old)
    real.chmod(0o640)
    (link := real.with_name("link.toml")).symlink_to(real.name)
    save(link, "grow.core_rooms=35", "populate.clearance=2")
    added = b"relic = 1 } }" + end + b"clearance = 2"
    assert real.read_bytes() == old.replace(b"= 26", b"= 35").replace(b"relic = 1 } }", added)
    assert link.is_symlink()
    assert os.name == "nt" or real.stat().st_mode & 0o777 == 0o640


def test_nothing_is_written_that_is_wrong_stale_or_not_the_designers_to_write(tmp_path):
    path = copy_of("crypt", tmp_path)
    old = path.read_bytes()
    with pytest.raises(BadInput, match=r"^progression\.keys: expected"):
        save(path, "progression.keys=-1")
    with pytest.raises(Impossible):
        save(path, "grow.core_rooms=2")
    with pytest.raises(BadInput, match="changed meanwhile"):
        saving.save(path, b"[grow]", version_of(old + b"\n"))
    path.chmod(0o444)
    with pytest.raises(BadInput, match=r"read-only\. Make it writable"):
        save(path, "grow.core_rooms=30")
    assert path.read_bytes() == old
    assert "latchwork new game --example hive" in saving.hindrance(examples()["hive"])


def test_only_a_request_with_the_token_and_the_files_version_writes(studio, folder):
    path, bearer = folder / "crypt.toml", {"Authorization": f"Bearer {studio.token}"}
    old, about = path.read_bytes(), studio.ask("/api/recipe")
    query = {"set": "grow.core_rooms=35", "version": about.json["version"]}
    for headers in {}, {"Authorization": "Bearer "}, {"Authorization": f"Bearer {studio.token}é"}:
        assert studio.ask("/api/save", headers, "", **query).json["error"] == "no_token"
    assert studio.ask("/api/save", bearer | {"Origin": "null"}, "", **query).status == 403
    assert studio.ask("/api/save", bearer, **query).status == 405
    assert path.read_bytes() == old
    assert studio.token.encode() not in about.content + studio.ask("/").content

    path.write_bytes(edited := old + b"# Mine.\n")
    assert "changed meanwhile" in studio.ask("/api/save", bearer, "", **query).json["message"]
    assert path.read_bytes() == edited
    path.write_bytes(old)
    assert studio.ask("/api/save", bearer, "", **query).status == 200
    assert path.read_bytes() == old.replace(b"= 26", b"= 35")


def kinds_in(shape):
    inner = [*shape.get("forms", ()), *shape.get("keys", {}).values()]
    inner += (shape[part] for part in ("item", "named") if part in shape)
    return {shape["kind"]}.union(*map(kinds_in, inner))


@pytest.mark.parametrize(
    ("example", "offered", "refused"),
    [
        ("crypt", "grow.special grow.portals progression.either area", "movement.jump grid.rooms"),
        ("temple", "graph.floors graph.corridor_width", "graph.rooms progression.by_terrain"),
        ("quarry", "grid.never grid.mask movement.with movement.expert", "grid.floors"),
        ("arena", "arena.blocks populate.mobs", "progression.keys area"),
    ],
)
def test_each_key_that_a_stage_takes_has_a_control_of_its_own_kind(example, offered, refused):
    found = controls.described(LevelSpec(OpenedFile(examples()[example])))["controls"]
    keys = {control["key"] for control in found}
    assert keys.issuperset(offered.split())
    assert keys.isdisjoint(refused.split())
    assert [control["key"] for control in found if "toml" in kinds_in(control["shape"])] == []
