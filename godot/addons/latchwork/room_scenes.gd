extends RefCounted
## The rooms of a level that are the designer's own scenes.

const PlacedScene := preload("placed_scene.gd")


## The path of the first scene that the level names and the project lacks, or "".
static func missing(map: LatchworkMap, folder: String) -> String:
	for placed: Dictionary in _placed(map):
		if not ResourceLoader.exists(_path(placed, folder)):
			return _path(placed, folder)
	return ""


## A holder for each scene, which places it and opens or seals its doors.
static func instantiate(map: LatchworkMap, folder: String) -> Array[Node2D]:
	var holders: Array[Node2D] = []
	for placed: Dictionary in _placed(map):
		var holder := PlacedScene.new()
		var at: Array = placed.transform
		holder.transform = Transform2D(
			Vector2(at[0], at[1]), Vector2(at[2], at[3]), Vector2(at[4], at[5])
		)
		holder.changes = placed.get("changes", {})
		holder.set_meta("room", placed.room)
		holder.add_child((load(_path(placed, folder)) as PackedScene).instantiate())
		holders.append(holder)
	return holders


## The boxes of tiles that the scenes leave "bare", or "without_collision".
static func boxes(map: LatchworkMap, key: String) -> Array[Rect2i]:
	var found: Array[Rect2i] = []
	for box: Array in map.json.scenes.get(key, []):
		found.append(Rect2i(box[0], box[1], box[2], box[3]))
	return found


static func _placed(map: LatchworkMap) -> Array:
	return map.json.get("scenes", {}).get("placed", [])


static func _path(placed: Dictionary, folder: String) -> String:
	var path: String = placed.scene
	return path if path.is_absolute_path() else folder.path_join(path).simplify_path()
