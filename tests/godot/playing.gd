extends "res://testing/probe.gd"
## Plays levels with the demo's players, by pressing their keys. `plays.json` lists the moves.

const KEYS: Array[String] = ["ui_left", "ui_right", "ui_up", "ui_down", "ui_select"]
const FRAMES_FOR_A_MOVE := 120
const HASTE := 40

var _level: LatchworkLevel
var _player: CharacterBody2D
var _events: Array


func run() -> void:
	# Each step still stands for a sixtieth of a second.
	Engine.time_scale = HASTE
	Engine.physics_ticks_per_second = 60 * HASTE
	Engine.max_physics_steps_per_frame = 400
	var plays := LatchworkPack.read_json("res://plays.json")
	for key: String in plays:
		await _play(key, plays[key])


func _play(key: String, play: Dictionary) -> void:
	var game: Node = load("res://demo/%s.tscn" % play.scene).instantiate()
	_level = game.get_node("Level")
	_player = game.get_node("Player")
	_level.source = play.source
	_listen()
	add_child(game)
	await _level.built
	for move: Variant in play.moves:
		await get_tree().physics_frame
		if move is String:
			_press_enter()
		elif not await _make(move):
			break
	_press([])
	for _frame in 3:
		await get_tree().physics_frame
	var tile := _level.tile_at(_player.global_position)
	report(key, {"tile": tile, "held": _level.held, "events": _events})
	if play.get("picture"):
		await screenshot(key)
	game.free()


func _listen() -> void:
	_events = []
	var note := func(kind: String, detail: Variant) -> void: _events.append([kind, detail])
	_level.room_entered.connect(func(room: Dictionary) -> void: note.call("room", room.id))
	_level.portal_taken.connect(func(way: Dictionary) -> void: note.call("portal", way.id))
	_level.gate_entered.connect(func(way: Dictionary) -> void: note.call("gate", way.tiles[0]))
	_level.hazard_touched.connect(func(kind: Dictionary) -> void: note.call("hazard", kind.name))
	_level.goal_reached.connect(note.bind("goal", true))


## Steers to a tile. A jump is held until the feet are over its `top` row, or longer if it is wide.
func _make(move: Dictionary) -> bool:
	var tile := LatchworkMap.point(move.to)
	var is_rising := move.has("top")
	var portals := _portals_taken()
	for _frame in FRAMES_FOR_A_MOVE:
		var offset := _level.position_of(tile) - _player.global_position
		var keys := _keys_for(offset.x, "ui_left", "ui_right")
		var row := _level.tile_at(_player.global_position).y
		if not _level.map.is_side_view or (move.get("climbs") and not is_rising):
			keys += _keys_for(offset.y, "ui_up", "ui_down")
		if is_rising:
			is_rising = _player.velocity.y <= 0 and (row > move.top or absf(offset.x) > 12)
			keys += ["ui_select"] if is_rising else []
		var stands: bool = not _level.map.is_side_view or _player.is_on_floor()
		var has_climbed: bool = move.get("climbs", false) and absf(offset.x) <= 1
		if (
			row == tile.y
			and ((absf(offset.x) <= 1 and _is_level(offset) and stands) or has_climbed)
		):
			return true
		if _portals_taken() > portals:
			return true
		_press(keys)
		await get_tree().physics_frame
	return false


func _is_level(offset: Vector2) -> bool:
	return _level.map.is_side_view or absf(offset.y) <= 1


func _portals_taken() -> int:
	return _events.filter(func(event: Array) -> bool: return event[0] == "portal").size()


func _keys_for(offset: float, less: String, more: String) -> Array:
	return [] if absf(offset) <= 1 else [less if offset < 0 else more]


func _press_enter() -> void:
	var event := InputEventKey.new()
	event.keycode = KEY_ENTER
	event.pressed = true
	get_viewport().push_input(event)


func _press(keys: Array) -> void:
	for key in KEYS:
		if key in keys:
			Input.action_press(key)
		else:
			Input.action_release(key)
