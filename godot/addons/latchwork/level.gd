class_name LatchworkLevel
extends Node2D
## Builds a level from a pack, a level file or `latchwork serve`, and keeps its rules for a player.
##
## Rooms, doors, portals and entities are Dictionaries with the keys of the level's JSON.

signal built
## The level could not be read. The one that was built before stays.
signal failed(message: String)
signal room_entered(room: Dictionary)
## The player has begun to touch an entity. An item is now [member held], and its node is freed.
signal entity_touched(entity: Dictionary, node: Node)
signal goal_reached
## The player has stepped into a locked door or gated terrain, and has paid what it spends.
signal gate_entered(passage: Dictionary)
signal portal_taken(portal: Dictionary)
signal switch_flipped(switch: String, is_on: bool)
## Sent on each physics frame in which the player touches terrain that kills.
signal hazard_touched(terrain: Dictionary)

const RoomScenes := preload("room_scenes.gd")
const Spawning := preload("spawning.gd")
const TileLayers := preload("tile_layers.gd")
const Play := preload("play.gd")

## A level's `.json`, a `.lwpack`, or the `index.json` of a pack. It is built when ready.
@export_file("*.json", "*.lwpack") var source := ""
## Which level of a pack to build. A negative seed picks one by chance.
@export var level_seed := -1
## The program and arguments for [method generate], such as `latchwork`, `serve`, `crypt`.
@export var serve_command := PackedStringArray()
## The body that is put on the start, and that takes items and is stopped by locks.
@export var player: CollisionObject2D
## Your scenes, by an entity's name or kind, a door's or portal's kind, "locked_door", "door" or
## "portal".
@export var scenes: Dictionary[String, PackedScene] = {}
## Your art for the terrain. Its tile size replaces [member tile_size].
@export var tile_set: TileSet
@export var tile_size := Vector2i(16, 16)
## Draws a coloured square for a thing that has no scene.
@export var plain_shapes := true
@export_flags_2d_physics var collision_layer := 1

## The level that was built last.
var map: LatchworkMap
## The count of each item that the player has, and 1 for each switch that is on.
var held: Dictionary[String, int] = {}
## In side view, set this while the player wants to go down a ladder or through a floor's door.
var dropping := false
## Made by the first [method generate]. Several nodes may share one.
var server: LatchworkServer
var _paid: Array[Dictionary] = []
var _play: Play
var _packs: Dictionary[String, LatchworkPack] = {}


func _ready() -> void:
	if source:
		# Deferred, so that the parent's _ready can connect to the signals first.
		open.call_deferred(source, level_seed)


## Builds a level file, or one level of a pack. A negative seed picks one by chance.
func open(path: String, pack_seed := -1) -> bool:
	if path.get_extension().to_lower() == "json" and path.get_file() != "index.json":
		return build(LatchworkPack.read_json(path), path.get_base_dir())
	if not _packs.has(path) or _packs[path].fault:
		_packs[path] = LatchworkPack.new(path)
	var pack := _packs[path]
	var chosen: int = pack.seeds.pick_random() if pack_seed < 0 and pack.seeds else pack_seed
	return build(pack.read(chosen), pack.folder)


## Asks [member serve_command] for a level, and builds it: [code]await generate({"seed": 7})[/code].
func generate(request := {}) -> bool:
	if not server:
		server = LatchworkServer.new(serve_command)
	return build(await server.ask(request))


## Builds a level from its parsed JSON, in place of the last. Its relative paths start in
## [param folder].
func build(json: Variant, folder := "res://") -> bool:
	var fault := LatchworkMap.fault_in(json)
	var next: LatchworkMap = null if fault else LatchworkMap.new(json)
	if next and next.unknown_requirements():
		fault = "the level has no data for `%s`: " % next.unknown_requirements()[0]
		fault += "`latchwork convert OLD.json -o NEW.json` adds it"
	elif next and RoomScenes.missing(next, folder):
		fault = "the project has no room %s" % RoomScenes.missing(next, folder)
	if fault:
		if not failed.has_connections():
			push_error("Latchwork: " + fault)
		failed.emit(fault)
		return false
	map = next
	_paid.clear()
	held.clear()
	for item: String in map.json.get("has", []):
		held[item] = held.get(item, 0) + 1
	_make_nodes(folder)
	built.emit()
	return true


## Whether the player can go through a door or portal: forward from its first room, or else back.
func can_pass(passage: Dictionary, forward := true) -> bool:
	var can_pay: bool = not _costs(passage) or held.get(passage.spends, 0) > 0
	return can_pay and map.is_met(passage.forward if forward else passage.back, held)


## As [method can_pass], but also pays what the passage spends, the first time.
func pass_through(passage: Dictionary, forward := true) -> bool:
	if not can_pass(passage, forward):
		return false
	if _costs(passage):
		held[passage.spends] -= 1
		_paid.append(passage)
	return true


## Turns a switch on or off. One that works once stays on.
func flip(switch: String) -> bool:
	var was_on: bool = held.get(switch, 0) > 0
	if was_on and switch in map.json.get("once", []):
		return false
	held[switch] = int(not was_on)
	switch_flipped.emit(switch, not was_on)
	return true


## Flips the switch, or takes the portal, that the player touches. False if nothing happened.
func use() -> bool:
	return _play != null and player != null and _play.use()


## Moves the player onto a tile.
func put_player(tile: Vector2i) -> void:
	_play.put_player(tile)


## The tile under a global position.
func tile_at(where: Vector2) -> Vector2i:
	return Vector2i((to_local(where) / Vector2(tile_size)).floor())


## The global position of a tile's middle.
func position_of(tile: Vector2i) -> Vector2:
	return to_global((Vector2(tile) + Vector2.ONE / 2) * Vector2(tile_size))


func _costs(passage: Dictionary) -> bool:
	return passage.has("spends") and passage not in _paid


func _make_nodes(folder: String) -> void:
	if _play:
		remove_child(_play)
		_play.queue_free()
	if map.json.has("scenes"):
		tile_size = LatchworkMap.point(map.json.scenes.tile_size)
	elif tile_set:
		tile_size = tile_set.tile_size
	_play = Play.new(self)
	for layer in TileLayers.of(self):
		_play.add_child(layer)
	for room in RoomScenes.instantiate(map, folder):
		_play.add_child(room)
	var spawning := Spawning.new(self)
	for door: Dictionary in map.json.doors:
		_play.add_child(spawning.door(door))
	for portal: Dictionary in map.json.get("portals", []):
		_play.add_child(spawning.portal_end(portal, "from"))
		_play.add_child(spawning.portal_end(portal, "to"))
	for entity: Dictionary in map.json.entities:
		_play.add_entity(entity, spawning.entity(entity))
	add_child(_play)
	move_child(_play, 0)
