extends "res://testing/probe.gd"
## Loads exported scenes, and reports their nodes or draws them.

const PROPERTIES: Array[String] = ["position", "polygon", "text", "visible"]


func run() -> void:
	var scenes := LatchworkPack.read_json("res://scenes.json")
	for key: String in scenes:
		var root: Node = load(scenes[key].path).instantiate()
		if scenes[key].described:
			var nodes := {}
			for node in root.find_children("*", "", true, false):
				nodes[str(root.get_path_to(node))] = _node(node)
			report(key, nodes)
		_keep_to_still_tiles(root)
		await picture(key, root, LatchworkMap.point(scenes[key].size))


## Our own pictures have no text or lines, and show the first frame of each animation.
func _keep_to_still_tiles(root: Node) -> void:
	for type: String in ["Label", "Line2D"]:
		for node: CanvasItem in root.find_children("*", type):
			node.hide()
	for layer: TileMapLayer in root.find_children("*", "TileMapLayer"):
		for place in layer.tile_set.get_source_count():
			var atlas: TileSetAtlasSource = layer.tile_set.get_source(place)
			for number in atlas.get_tiles_count():
				if atlas.get_tile_animation_frames_count(atlas.get_tile_id(number)) > 1:
					atlas.set_tile_animation_frames_count(atlas.get_tile_id(number), 1)


func _node(node: Node) -> Dictionary:
	var found := {"type": node.get_class(), "groups": node.get_groups(), "meta": {}}
	for key in node.get_meta_list():
		found.meta[key] = node.get_meta(key)
	for key in PROPERTIES:
		found[key] = node.get(key)
	if node is CollisionShape2D:
		found.size = node.shape.get_rect().size
	if node is TileMapLayer:
		found.tiles = node.get_used_cells().map(_tile.bind(node))
	return found


func _tile(cell: Vector2i, layer: TileMapLayer) -> Dictionary:
	var data := layer.get_cell_tile_data(cell)
	var found := {"cell": cell, "flip_h": data.flip_h, "shape": null, "one_way": false}
	for number in layer.tile_set.get_custom_data_layers_count():
		var key := layer.tile_set.get_custom_data_layer_name(number)
		found[key] = data.get_custom_data(key)
	if data.get_collision_polygons_count(0):
		found.shape = data.get_collision_polygon_points(0, 0)
		found.one_way = data.is_collision_polygon_one_way(0, 0)
	var atlas: TileSetAtlasSource = layer.tile_set.get_source(layer.get_cell_source_id(cell))
	var tile := layer.get_cell_atlas_coords(cell)
	found.frames = []
	for frame in atlas.get_tile_animation_frames_count(tile):
		var corner := atlas.get_tile_texture_region(tile, frame).position
		found.frames.append(
			[corner, roundi(1000 * atlas.get_tile_animation_frame_duration(tile, frame))]
		)
	return found
