extends "res://testing/probe.gd"
## Builds levels from each source, and runs the manual's scripts.

var _level := LatchworkLevel.new()
var _fault := ""


## Reads recorded answers, a few bytes on each frame, since the web runtime starts no program.
class Recording:
	extends LatchworkServer

	func _start() -> Dictionary:
		var answers := FileAccess.open("res://answers.txt", FileAccess.READ)
		return {"stdio": answers, "stderr": FileAccess.open("res://stderr.txt", FileAccess.READ)}

	func _send(line: String) -> void:
		set_meta("sent", get_meta("sent", []) + [line])

	func _is_running() -> bool:
		return _process.stdio.get_position() < _process.stdio.get_length()

	func _read(pipe: FileAccess) -> PackedByteArray:
		return pipe.get_buffer(3000) if pipe == _process.stdio else super(pipe)


func run() -> void:
	var asked := LatchworkPack.read_json("res://asked.json")
	add_child(_level)
	_level.failed.connect(func(message: String) -> void: _fault = message)
	for source: Array in asked.sources:
		var was_built := _level.open("res://" + source[0], source[1])
		report("%s %d" % source, _level.map.json if was_built else _fault)
	report("seeds", LatchworkPack.new("res://compact.lwpack").seeds)
	await _ask_questions(asked.holdings)
	_paint()
	await _serve(asked.requests)
	await _instance_rooms()
	_level.free()
	for script: String in ["first", "playing", "serving", "exported"]:
		await _run_manual(script)
	await _run_chase()


func _ask_questions(holdings: Array) -> void:
	_level.scenes = {"mob": load("res://mob.tscn"), "key": load("res://key.tscn")}
	_level.scenes["locked_door"] = _level.scenes["key"]
	_level.position = Vector2(100, 50)
	_level.open("res://level.json")
	var answers := []
	for held: Dictionary in holdings:
		_level.held.assign(held)
		for door: Dictionary in _level.map.json.doors:
			answers.append([_level.can_pass(door), _level.can_pass(door, false)])
	report("passable", answers)
	var tiles := LatchworkMap.tiles_in(Rect2i(Vector2i.ZERO, _level.map.size))
	report(
		"rooms", tiles.map(func(at: Vector2i) -> int: return _level.map.room_at(at).get("id", -1))
	)
	report("colliding", await _colliding())
	for group: String in ["mob", "item", "door"]:
		var nodes := get_tree().get_nodes_in_group(group)
		report(group, nodes.map(_described))


func _described(node: Node2D) -> Array:
	return [node.scene_file_path, node.position, node.get_meta("name", "")]


## The tiles whose middle collides. Locks are left out.
func _colliding() -> Array:
	for _frame in 3:
		await get_tree().physics_frame
	var query := PhysicsPointQueryParameters2D.new()
	var tiles := []
	for tile in LatchworkMap.tiles_in(Rect2i(Vector2i.ZERO, _level.map.size)):
		query.position = _level.position_of(tile) + Vector2(0.5, 0.25)
		var hits := get_world_2d().direct_space_state.intersect_point(query)
		if hits.any(func(hit: Dictionary) -> bool: return hit.collider is not LatchworkGate):
			tiles.append(tile)
	return tiles


## Walls by custom data, and floor by a terrain.
func _paint() -> void:
	var tile_set := TileSet.new()
	tile_set.tile_size = Vector2i(8, 8)
	tile_set.add_custom_data_layer()
	tile_set.set_custom_data_layer_name(0, "terrain")
	tile_set.set_custom_data_layer_type(0, TYPE_STRING)
	tile_set.add_terrain_set()
	tile_set.add_terrain(0)
	tile_set.set_terrain_name(0, 0, "floor")
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(48, 16, false, Image.FORMAT_RGB8))
	tile_set.add_source(atlas)
	for column in 3:
		atlas.create_tile(Vector2i(column, 0))
	atlas.get_tile_data(Vector2i(0, 0), 0).set_custom_data("terrain", "wall")
	atlas.get_tile_data(Vector2i(1, 0), 0).set_custom_data("terrain", "wall")
	atlas.get_tile_data(Vector2i(2, 0), 0).terrain_set = 0
	atlas.get_tile_data(Vector2i(2, 0), 0).terrain = 0
	_level.tile_set = tile_set
	_level.open("res://tower.json")
	var art: TileMapLayer = _level.get_node("Built/Art")
	var cells := range(3).map(
		func(x: int) -> Array: return art.get_used_cells_by_id(0, Vector2i(x, 0))
	)
	report("art", {"cells": cells, "tile_size": _level.tile_size})
	_level.tile_set = null


func _serve(requests: Array) -> void:
	_level.server = Recording.new(["serve"])
	var answers := []
	for request: Dictionary in requests:
		answers.append(_level.map.json if await _level.generate(request) else _fault)
	report("served", {"answers": answers, "sent": _level.server.get_meta("sent")})


func _instance_rooms() -> void:
	_level.open("res://scenes.lwpack", 1)
	var holders := _level.get_node("Built").get_children().filter(
		func(node: Node) -> bool: return "changes" in node
	)
	var scenes := holders.map(
		func(holder: Node) -> String: return holder.get_child(0).scene_file_path
	)
	var drawn: TileMapLayer = _level.get_node("Built/Terrain")
	report(
		"instanced",
		{"scenes": scenes, "drawn": drawn.get_used_cells(), "solid": await _colliding()}
	)


func _run_manual(script: String) -> void:
	var game: Node2D = load("res://game.tscn").instantiate()
	game.set_script(load("res://%s.gd" % script))
	add_child(game)
	for _frame in 3:
		await get_tree().physics_frame
	var found := {"label": game.get_node("Label").text, "player": game.get_node("Player").position}
	found.mobs = get_tree().get_nodes_in_group("mob").size()
	if script == "playing":
		found.seed = game.level.map.json.seed
		found.goes_on = await _goal_builds_another(game.level)
	if script == "exported":
		found.portal = await _take_portal(game)
	report(script, found)
	game.free()


func _run_chase() -> void:
	var player: Node2D = load("res://player.gd").new()
	var mob: Node2D = load("res://mob.gd").new()
	mob.position.x = 80
	add_child(player)
	add_child(mob)
	Input.action_press("ui_right")
	for _frame in 3:
		await get_tree().physics_frame
	Input.action_release("ui_right")
	report("chase", {"player": player.position.x, "mob": mob.position.x})
	player.free()
	mob.free()


func _goal_builds_another(level: LatchworkLevel) -> bool:
	var map := level.map
	var goal: Node2D = get_tree().get_first_node_in_group("goal")
	level.put_player(level.tile_at(goal.global_position))
	for _frame in 3:
		await get_tree().physics_frame
	return level.map != map and get_tree().get_nodes_in_group("goal").size() == 1


func _take_portal(game: Node2D) -> Vector2:
	game.get_child(-1).free()
	game.add_child(load("res://tower.tscn").instantiate())
	game.get_node("Player").position = Vector2(13.5, 2.5) * 16
	for _frame in 4:
		await get_tree().physics_frame
	game.take_portal()
	return game.get_node("Player").position / 16
