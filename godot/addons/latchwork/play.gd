extends Node2D
## One play of a level. It holds the level's nodes, and applies the rules to the player's body.

## A body that rests against a tile, within this many pixels, does not touch it.
const _MARGIN := 0.25
## Only gates within this many tiles of the player are kept up to date.
const _NEAR := 4

var _level: LatchworkLevel
var _map: LatchworkMap
var _gates: Array[LatchworkGate]
var _entities: Dictionary[Vector2i, Dictionary] = {}
var _nodes: Dictionary[Vector2i, Node] = {}
var _touched: Array[Vector2i] = []
var _room := {}


func _init(level: LatchworkLevel) -> void:
	name = "Built"
	process_physics_priority = -1
	_level = level
	_map = level.map
	_gates = LatchworkGate.all_of(_map, level.tile_size, level.collision_layer)
	for gate in _gates:
		var is_free := not LatchworkGate.is_locked(gate.passage)
		gate.set_state(gate.when_passable if is_free else gate.when_shut)
		add_child(gate)


func _ready() -> void:
	for tile in _entities:
		if _entities[tile].kind == "start" and _level.player:
			put_player(tile)


func _physics_process(_delta: float) -> void:
	if not is_instance_valid(_level.player):
		return
	var body := _body()
	var near := body.grow(_NEAR * _level.tile_size.x)
	for gate in _gates:
		if gate.box.intersects(near):
			_update_gate(gate, body)
	var before := _touched
	_touched = _tiles_under(body)
	_update_room(Vector2i(body.get_center()) / _level.tile_size)
	for tile in _touched:
		# A signal's receiver may have built another level.
		if _level.map == _map:
			_touch(tile, tile not in before)


func add_entity(entity: Dictionary, node: Node) -> void:
	_entities[Vector2i(entity.x, entity.y)] = entity
	_nodes[Vector2i(entity.x, entity.y)] = node
	add_child(node)


func use() -> bool:
	for tile in _tiles_under(_body()):
		if _entities.has(tile) and _entities[tile].kind == "switch":
			return _level.flip(_entities[tile].name)
		if _take_portal(tile, false):
			return true
	return false


## A body that is larger than a tile gets the first place over the tile that is free of walls.
func put_player(tile: Vector2i) -> void:
	var body := _body()
	var tile_size := Vector2(_level.tile_size)
	var size := Vector2i((body.size / tile_size).ceil())
	var corners := LatchworkMap.tiles_in(Rect2i(tile - size + Vector2i.ONE, size))
	var free := corners.filter(
		func(corner: Vector2i) -> bool: return _is_free(Rect2i(corner, size))
	)
	var place := Rect2(Vector2(free[0] if free else tile) * tile_size, Vector2(size) * tile_size)
	var shift := place.get_center() - body.get_center()
	if _map.is_side_view:
		shift.y = place.end.y - body.end.y - 2 * _MARGIN
	_level.player.global_position += global_transform.basis_xform(shift)
	_level.player.reset_physics_interpolation()
	for gate in _gates:
		gate.is_entered = gate.touches(_body())


func _is_free(box: Rect2i) -> bool:
	for tile in LatchworkMap.tiles_in(box):
		if LatchworkMap.has_any(_map.terrain_at(tile), ["solid", "deadly"]):
			return false
	return true


## The bounds of the player's collision shapes, in the level's pixels.
func _body() -> Rect2:
	var player := _level.player
	var to_level := global_transform.affine_inverse() * player.global_transform
	var body := Rect2(to_level.origin, Vector2.ZERO)
	for id in player.get_shape_owners():
		if player.is_shape_owner_disabled(id):
			continue
		for number in player.shape_owner_get_shape_count(id):
			var shape := player.shape_owner_get_shape(id, number)
			var box := to_level * player.shape_owner_get_transform(id) * shape.get_rect()
			body = body.merge(box) if body.has_area() else box
	return body.grow(-_MARGIN if body.has_area() else _MARGIN)


func _tiles_under(body: Rect2) -> Array[Vector2i]:
	var first := Vector2i((body.position / Vector2(_level.tile_size)).floor())
	var end := Vector2i((body.end / Vector2(_level.tile_size)).ceil())
	return LatchworkMap.tiles_in(Rect2i(first, end - first))


## A gate asks only for the step in, so it never shuts on a player who is inside.
func _update_gate(gate: LatchworkGate, body: Rect2) -> void:
	if not gate.touches(body):
		gate.is_entered = false
		gate.is_ahead = gate.is_ahead_of(body)
	elif not gate.is_entered and _level.pass_through(gate.passage, gate.is_ahead):
		gate.is_entered = true
		if LatchworkGate.is_locked(gate.passage):
			_level.gate_entered.emit(gate.passage)
	if gate.is_entered or _level.can_pass(gate.passage, gate.is_ahead):
		gate.set_state(gate.when_dropping if _level.dropping else gate.when_passable)
	else:
		gate.set_state(gate.when_shut)


## In a shared door the player is still in the room that they came from.
func _update_room(tile: Vector2i) -> void:
	if _room and _map.room_has(_room, tile):
		return
	var room := _map.room_at(tile)
	if room:
		_room = room
		_level.room_entered.emit(room)


func _touch(tile: Vector2i, is_new: bool) -> void:
	var terrain := _map.terrain_at(tile)
	var is_hazard := _map.is_side_view and LatchworkGate.is_hazard(terrain)
	if terrain.has("deadly") or (is_hazard and not _map.is_met(terrain.needs, _level.held)):
		_level.hazard_touched.emit(terrain)
	elif is_new and not _take_portal(tile, true) and _entities.has(tile):
		_touch_entity(tile)


func _touch_entity(tile: Vector2i) -> void:
	var entity := _entities[tile]
	var node: Node = _nodes[tile] if is_instance_valid(_nodes[tile]) else null
	if entity.kind == "item":
		_level.held[entity.name] = _level.held.get(entity.name, 0) + 1
		_entities.erase(tile)
		if node:
			node.queue_free()
	_level.entity_touched.emit(entity, node)
	if entity.kind == "goal":
		_level.goal_reached.emit()


func _take_portal(tile: Vector2i, only_forced: bool) -> bool:
	for portal: Dictionary in _map.json.get("portals", []):
		var forward := LatchworkMap.point(portal.from) == tile
		var is_here := forward or LatchworkMap.point(portal.to) == tile
		var is_wanted: bool = not only_forced or (forward and portal.has("forced"))
		if is_here and is_wanted and _level.pass_through(portal, forward):
			put_player(LatchworkMap.point(portal.to if forward else portal.from))
			_level.portal_taken.emit(portal)
			return true
	return false
