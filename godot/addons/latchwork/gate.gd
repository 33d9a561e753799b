class_name LatchworkGate
extends StaticBody2D
## Tiles whose collision depends on the player: a locked door, gated terrain, an arrow or a ladder.

enum State { OPEN, PLATFORM, SOLID }

## The door, or the same keys for a patch of terrain: `forward`, `back`, `facing` and `spends`.
var passage: Dictionary
## Its tiles' bounds, in the level's pixels.
var box: Rect2
## Its state for a player who may not pass, for one who may, and for one who is also dropping.
var when_shut := State.SOLID
var when_passable := State.OPEN
var when_dropping := State.OPEN
## Whether the player has gone in and has not yet come out.
var is_entered := false
## Whether the player, when last outside, was where a step in goes along `facing`.
var is_ahead := false
var _layer: int
var _squares: Array[Rect2] = []


func _init(rules: Dictionary, tiles: Array, tile_size: Vector2, layer: int) -> void:
	passage = rules
	_layer = layer
	collision_mask = 0
	var square := RectangleShape2D.new()
	square.size = tile_size
	for tile: Vector2i in tiles:
		_squares.append(Rect2(Vector2(tile) * tile_size, tile_size))
		box = box.merge(_squares[-1]) if box.has_area() else _squares[-1]
		var shape := create_shape_owner(self)
		shape_owner_add_shape(shape, square)
		shape_owner_set_transform(shape, Transform2D(0, _squares[-1].get_center()))
		shape_owner_set_one_way_collision_margin(shape, 1)


## A gate for each locked door, and for each patch of terrain that needs one.
static func all_of(map: LatchworkMap, tile_size: Vector2, layer: int) -> Array[LatchworkGate]:
	var gates: Array[LatchworkGate] = []
	for door: Dictionary in map.json.doors.filter(is_locked):
		gates.append(LatchworkGate.new(door, door.tiles.map(LatchworkMap.point), tile_size, layer))
		if map.is_side_view and door.facing in ["north", "south"]:
			gates[-1].when_passable = State.PLATFORM
	var kinds := _gated_terrain(map)
	for kind: Dictionary in kinds:
		# Each arrow is entered by itself.
		var alone: Array = kinds[kind].map(func(tile: Vector2i) -> Array: return [tile])
		for patch: Array in alone if kind.has("way") else LatchworkMap.patches(kinds[kind]):
			gates.append(LatchworkGate.new(_rules_of(kind, patch), patch, tile_size, layer))
			if map.is_side_view:
				gates[-1].set_side_view_states(kind)
	return gates


static func is_locked(way: Dictionary) -> bool:
	return way.forward != "always" or way.back != "always" or way.has("spends")


## Whether, in side view, a terrain kills a player who lacks what it needs.
static func is_hazard(kind: Dictionary) -> bool:
	return kind.has("needs") and not kind.get("firm", true) and not kind.has("spends")


func set_side_view_states(kind: Dictionary) -> void:
	var is_firm := (kind.has("needs") or kind.has("spends")) and not is_hazard(kind)
	if is_firm or kind.has("ladder") or kind.has("platform") or kind.get("way", "south") != "south":
		when_passable = State.PLATFORM
	if kind.has("platform") and not kind.has("ladder"):
		when_dropping = State.PLATFORM
	if is_hazard(kind):
		when_shut = State.OPEN


func touches(body: Rect2) -> bool:
	return (
		box.intersects(body) and _squares.any(func(own: Rect2) -> bool: return own.intersects(body))
	)


## Whether a body that is outside would step in along the passage's `facing`.
func is_ahead_of(body: Rect2) -> bool:
	var step := Vector2(LatchworkMap.STEPS[passage.facing])
	var gap := (box.get_center() - body.get_center()).dot(step)
	return gap > (box.size / 2).dot(step.abs())


func set_state(state: State) -> void:
	collision_layer = 0 if state == State.OPEN else _layer
	for shape in get_shape_owners():
		shape_owner_set_one_way_collision(shape, state == State.PLATFORM)


## The tiles of each rule. Locks that need and spend the same are one, whatever their terrain.
static func _gated_terrain(map: LatchworkMap) -> Dictionary:
	var tiles := {}
	var by_terrain := map.tiles_by_terrain([Rect2i(Vector2i.ZERO, map.size)])
	for index in by_terrain:
		var kind: Dictionary = map.json.terrain[index].duplicate()
		var rules: Array[Dictionary] = []
		if kind.has("way"):
			rules.append({"way": kind.way})
			kind.erase("way")
		if kind.has("spends"):
			rules.append({"needs": kind.get("needs", "always"), "spends": kind.spends})
		elif kind.has("needs") or (kind.has("ladder") and map.is_side_view):
			rules.append(kind)
		for rule in [] if kind.has("solid") else rules:
			tiles.get_or_add(rule, [] as Array[Vector2i]).append_array(by_terrain[index])
	return tiles


static func _rules_of(kind: Dictionary, patch: Array) -> Dictionary:
	var needs: String = kind.get("needs", "always")
	var tiles := patch.map(func(tile: Vector2i) -> Array: return [tile.x, tile.y])
	var back := "never" if kind.has("way") else needs
	return kind.merged(
		{"tiles": tiles, "facing": kind.get("way", "east"), "forward": needs, "back": back}
	)
