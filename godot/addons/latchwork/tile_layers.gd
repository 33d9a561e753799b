extends RefCounted
## A level's TileMapLayers: the proven terrain, which collides, and the designer's art over it.

const RoomScenes := preload("room_scenes.gd")

const _COLUMNS := 16
const _SOLID := Color8(60, 67, 92)
const _DEADLY := Color8(200, 70, 50)
const _GATED := Color8(86, 150, 220)
const _SUPPORT := Color8(185, 115, 58)
const _FLOOR := Color8(223, 211, 184)


## The layers from the bottom up. Where the rooms are scenes, they hold only what those lack.
static func of(level: LatchworkLevel) -> Array[TileMapLayer]:
	var map := level.map
	var drawn: Array[Rect2i] = [Rect2i(Vector2i.ZERO, map.size)]
	var colliding := drawn
	if map.json.has("scenes"):
		drawn = RoomScenes.boxes(map, "bare")
		colliding = RoomScenes.boxes(map, "without_collision")
	var layers: Array[TileMapLayer] = [_terrain(level, "Terrain", drawn)]
	if colliding != drawn:
		layers[0].collision_enabled = false
		layers.append(_terrain(level, "Collision", colliding))
		layers[1].visible = false
	if level.tile_set:
		layers.append(_art(level, drawn))
	return layers


## A plain colour for each terrain. Solid tiles collide, and plain platforms one way.
static func _terrain(level: LatchworkLevel, name: String, boxes: Array[Rect2i]) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.name = name
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = level.tile_size
	layer.tile_set.add_physics_layer()
	layer.tile_set.set_physics_layer_collision_layer(0, level.collision_layer)
	var kinds: Array = level.map.json.terrain
	var atlas := _swatches(kinds, level.tile_size)
	var source := layer.tile_set.add_source(atlas)
	var tiles := level.map.tiles_by_terrain(boxes)
	for index in tiles:
		var cell := _cell(index)
		atlas.create_tile(cell)
		_add_shape(atlas.get_tile_data(cell, 0), kinds[index], level.tile_size)
		for tile: Vector2i in tiles[index]:
			layer.set_cell(tile, source, cell)
	return layer


## Paints each terrain with the TileSet's terrain of the same name, or else with the tiles whose
## custom data `terrain` is that name.
static func _art(level: LatchworkLevel, boxes: Array[Rect2i]) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.name = "Art"
	layer.tile_set = level.tile_set
	layer.scale = Vector2(level.tile_size) / Vector2(level.tile_set.tile_size)
	layer.collision_enabled = false
	var brushes := _terrains_by_name(level.tile_set)
	var choices := _tiles_by_name(level.tile_set)
	var tiles := level.map.tiles_by_terrain(boxes)
	for index in tiles:
		var name: String = level.map.json.terrain[index].name
		if brushes.has(name):
			layer.set_cells_terrain_connect(tiles[index], brushes[name].x, brushes[name].y)
		elif choices.has(name):
			for tile: Vector2i in tiles[index]:
				var choice: Array = choices[name][hash(tile) % choices[name].size()]
				layer.set_cell(tile, choice[0], choice[1])
	return layer


static func _cell(index: int) -> Vector2i:
	@warning_ignore("integer_division")
	return Vector2i(index % _COLUMNS, index / _COLUMNS)


static func _swatches(terrains: Array, tile_size: Vector2i) -> TileSetAtlasSource:
	var size := Vector2i(_COLUMNS, _cell(terrains.size()).y + 1) * tile_size
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	for index in terrains.size():
		image.fill_rect(Rect2i(_cell(index) * tile_size, tile_size), _colour(terrains[index]))
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.texture_region_size = tile_size
	return atlas


static func _colour(kind: Dictionary) -> Color:
	if kind.has("colour"):
		return Color(kind.colour)
	if kind.get("solid") or kind.get("deadly"):
		return _SOLID if kind.get("solid") else _DEADLY
	if LatchworkMap.has_any(kind, ["ladder", "platform", "way", "liquid", "spring", "lift"]):
		return _SUPPORT
	return _GATED if kind.has("needs") or kind.has("spends") else _FLOOR


## A platform that is gated, or that can be dropped through, is left to a LatchworkGate.
static func _add_shape(tile: TileData, kind: Dictionary, tile_size: Vector2) -> void:
	var has_gate := LatchworkMap.has_any(kind, ["ladder", "needs", "spends"])
	if kind.has("solid") or (kind.has("platform") and not has_gate):
		var half := tile_size / 2
		var square := [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
		tile.add_collision_polygon(0)
		tile.set_collision_polygon_points(0, 0, square)
		tile.set_collision_polygon_one_way(0, 0, not kind.get("solid"))


static func _terrains_by_name(tile_set: TileSet) -> Dictionary[String, Vector2i]:
	var found: Dictionary[String, Vector2i] = {}
	for group in tile_set.get_terrain_sets_count():
		for number in tile_set.get_terrains_count(group):
			found[tile_set.get_terrain_name(group, number)] = Vector2i(group, number)
	return found


## For each name, a list of [code][source id, atlas cell][/code].
static func _tiles_by_name(tile_set: TileSet) -> Dictionary[String, Array]:
	var found: Dictionary[String, Array] = {}
	if tile_set.get_custom_data_layer_by_name("terrain") < 0:
		return found
	for place in tile_set.get_source_count():
		var source := tile_set.get_source_id(place)
		var atlas := tile_set.get_source(source) as TileSetAtlasSource
		for number in atlas.get_tiles_count() if atlas else 0:
			var cell := atlas.get_tile_id(number)
			var name := str(atlas.get_tile_data(cell, 0).get_custom_data("terrain"))
			found.get_or_add(name, []).append([source, cell])
	return found
