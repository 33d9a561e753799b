class_name LatchworkMap
extends RefCounted
## A level's JSON, and the questions that it answers. All places are in tiles.

const NEWEST_VERSION := 2
const OUTSIDE := 0
const STEPS: Dictionary[String, Vector2i] = {
	"north": Vector2i.UP, "east": Vector2i.RIGHT, "south": Vector2i.DOWN, "west": Vector2i.LEFT
}
const _LISTS: Array[String] = ["terrain", "tiles", "rooms", "doors", "entities"]

## The level's JSON, with integers where Godot's parser gives whole floats.
var json: Dictionary
var size: Vector2i
var is_side_view: bool
var _tiles := PackedByteArray()
var _outlines: Dictionary[int, PackedVector2Array] = {}


func _init(level: Dictionary) -> void:
	for key: String in level:
		json[key] = level[key] if key == "tiles" else _with_integers(level[key])
	size = Vector2i(json.width, json.height)
	is_side_view = json.get("movement", {}).get("view") == "side"
	for row: Variant in json.tiles:
		_tiles.append_array(PackedByteArray(row))
	for room: Dictionary in json.rooms:
		if room.has("outline"):
			_outlines[room.id] = PackedVector2Array(room.outline.map(point))


## Why some parsed JSON cannot be built, or "" if it can.
static func fault_in(level: Variant) -> String:
	if level is not Dictionary:
		return "this is not a Latchwork level"
	if level.has("error"):
		return str(level.get("message"))
	if str(level.get("format")) != "latchwork-level":
		return "this is not a Latchwork level"
	if int(level.get("version", 0)) > NEWEST_VERSION:
		return "the level has version %d, which needs a newer add-on" % level.version
	for key in _LISTS:
		if level.get(key) is not Array:
			return "the level has no list of `%s`" % key
	var fits := func(row: Variant) -> bool:
		var is_whole: bool = row is Array and row.size() == level.get("width")
		return is_whole and row.min() >= 0 and row.max() < level.terrain.size()
	var is_sound: bool = level.tiles.size() == level.get("height") and level.tiles.all(fits)
	return "" if is_sound else "the level's `tiles` do not match its size and its `terrain`"


## JSON's [code][x, y][/code] as a vector.
static func point(pair: Array) -> Vector2i:
	return Vector2i(pair[0], pair[1])


static func has_any(thing: Dictionary, keys: Array) -> bool:
	return keys.any(func(key: String) -> bool: return thing.has(key))


static func box_around(tiles: Array) -> Rect2i:
	var box := Rect2i(tiles[0], Vector2i.ONE)
	for tile: Vector2i in tiles:
		box = box.merge(Rect2i(tile, Vector2i.ONE))
	return box


static func tiles_in(box: Rect2i) -> Array[Vector2i]:
	var tiles: Array[Vector2i] = []
	for y in range(box.position.y, box.end.y):
		for x in range(box.position.x, box.end.x):
			tiles.append(Vector2i(x, y))
	return tiles


## A tile's index into the level's [code]terrain[/code].
func index_at(tile: Vector2i) -> int:
	var is_inside := Rect2i(Vector2i.ZERO, size).has_point(tile)
	return _tiles[tile.y * size.x + tile.x] if is_inside else OUTSIDE


func terrain_at(tile: Vector2i) -> Dictionary:
	return json.terrain[index_at(tile)]


## The tiles within some boxes, for each index into [code]terrain[/code] but that of the outside.
func tiles_by_terrain(boxes: Array[Rect2i]) -> Dictionary[int, Array]:
	var tiles: Dictionary[int, Array] = {}
	for index: int in json.terrain.size():
		tiles[index] = [] as Array[Vector2i]
	for box in boxes:
		for tile in tiles_in(box.intersection(Rect2i(Vector2i.ZERO, size))):
			tiles[_tiles[tile.y * size.x + tile.x]].append(tile)
	tiles.erase(OUTSIDE)
	return tiles


## Some tiles, in groups that touch side to side.
static func patches(tiles: Array[Vector2i]) -> Array[Array]:
	var found: Array[Array] = []
	var left: Dictionary[Vector2i, bool] = {}
	for tile in tiles:
		left[tile] = true
	for first in tiles:
		if not left.erase(first):
			continue
		var patch: Array[Vector2i] = [first]
		for tile in patch:
			for step: Vector2i in STEPS.values():
				if left.erase(tile + step):
					patch.append(tile + step)
		found.append(patch)
	return found


## The room that has a tile, or an empty Dictionary. A shared wall or door has the lowest id.
func room_at(tile: Vector2i) -> Dictionary:
	for room: Dictionary in json.rooms:
		if room_has(room, tile):
			return room
	return {}


func room_has(room: Dictionary, tile: Vector2i) -> bool:
	if not Rect2i(room.x, room.y, room.width, room.height).has_point(tile):
		return false
	if _outlines.has(room.id):
		return Geometry2D.is_point_in_polygon(Vector2(tile) + Vector2.ONE / 2, _outlines[room.id])
	return index_at(tile) != OUTSIDE


## Whether a requirement, such as a door's [code]forward[/code], is met. [param held] maps each
## item to its count, and each switch that is on to 1.
func is_met(requirement: String, held: Dictionary) -> bool:
	var tree: Variant = json.get("requirements", {}).get(requirement)
	return _holds(tree, held) if tree else requirement in ["", "always"]


## The requirements that the level names but has no data for, as in a file of release 0.1.0.
func unknown_requirements() -> Array[String]:
	var known: Array = ["", "always", "never"] + json.get("requirements", {}).keys()
	var unknown: Array[String] = []
	for thing: Dictionary in json.terrain + json.doors + json.get("portals", []):
		for key: String in ["needs", "forward", "back"]:
			if thing.get(key) and thing[key] not in known:
				unknown.append(thing[key])
	return unknown


static func _holds(tree: Dictionary, held: Dictionary) -> bool:
	if tree.has("all"):
		return tree["all"].all(_holds.bind(held))
	if tree.has("any"):
		return tree["any"].any(_holds.bind(held))
	if tree.has("off"):
		return not held.get(tree["off"], 0)
	return int(held.get(tree["has"], 0)) >= tree["count"]


static func _with_integers(value: Variant) -> Variant:
	if value is Array:
		return value.map(_with_integers)
	if value is Dictionary:
		var table := {}
		for key: Variant in value:
			table[key] = _with_integers(value[key])
		return table
	return int(value) if value is float and value == int(value) else value
