extends RefCounted
## Makes the node of each entity, door and end of a portal: the designer's scene, or a plain shape.

const _COLOURS: Dictionary[String, Color] = {
	"start": Color.SEA_GREEN,
	"goal": Color.MAGENTA,
	"item": Color.GOLDENROD,
	"switch": Color.DARK_CYAN,
	"mob": Color.CRIMSON,
	"locked_door": Color.SADDLE_BROWN,
	"portal": Color.BLUE_VIOLET,
}

var _level: LatchworkLevel


func _init(level: LatchworkLevel) -> void:
	_level = level


func entity(thing: Dictionary) -> Node:
	return _node(thing, [thing.name, thing.kind], [Vector2i(thing.x, thing.y)])


func door(thing: Dictionary) -> Node:
	var names := [thing.get("kind", ""), "door"]
	if LatchworkGate.is_locked(thing):
		names.insert(1, "locked_door")
	return _node(thing, names, thing.tiles.map(LatchworkMap.point))


## [param end] is "from" or "to".
func portal_end(thing: Dictionary, end: String) -> Node:
	var names := [thing.kind, "portal"]
	return _node(thing.merged({"end": end}), names, [LatchworkMap.point(thing[end])])


## The first of [param names] that has a scene is used, and the last is the node's group.
func _node(thing: Dictionary, names: Array, tiles: Array) -> Node:
	var box := LatchworkMap.box_around(tiles)
	var size := Vector2(box.size * _level.tile_size)
	var known := names.filter(func(name: String) -> bool: return _level.scenes.get(name) != null)
	var node := _level.scenes[known[0]].instantiate() if known else _plain_shape(thing, names, size)
	if node is Node2D:
		node.position = Vector2(box.position * _level.tile_size) + size / 2
	for key: String in thing:
		node.set_meta(key, thing[key])
	node.set_meta("size", size)
	node.add_to_group(names[-1])
	return node


func _plain_shape(thing: Dictionary, names: Array, size: Vector2) -> Node:
	var coloured := names.slice(1).filter(func(name: String) -> bool: return name in _COLOURS)
	if not coloured or not _level.plain_shapes:
		return Marker2D.new()
	var shape := Polygon2D.new()
	var half := size * 0.4
	shape.polygon = [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
	shape.color = Color(thing.colour) if thing.has("colour") else _COLOURS[coloured[-1]]
	return shape
