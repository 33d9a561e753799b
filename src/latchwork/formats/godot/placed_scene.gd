@tool
extends Node2D
## Holds a room's scene as its first child, and opens and seals its doors.

## The "changes" of one of the level's "scenes".
@export var changes: Dictionary = {}

var _is_changed: bool = false


# A parent enters the tree first, so the room's own scripts find it finished.
func _enter_tree() -> void:
	if _is_changed:
		return
	_is_changed = true
	var room: Node = get_child(0)
	var cells: Dictionary = changes.get("cells", {})
	for path: String in cells:
		var layer: TileMapLayer = room.get_node(path)
		for cell: Array in cells[path]:
			layer.set_cell(Vector2i(cell[0], cell[1]), cell[2], Vector2i(cell[3], cell[4]), cell[5])
	var moved: Dictionary = changes.get("moved", {})
	for path: String in moved:
		room.get_node(path).set("position", Vector2(moved[path][0], moved[path][1]))
	for path: String in changes.get("shown", []):
		room.get_node(path).set("visible", true)
		room.get_node(path).set("enabled", true)
	for path: String in changes.get("sealed", []):
		var door: Node = room.get_node(path)
		door.set("visible", false)
		door.process_mode = Node.PROCESS_MODE_DISABLED
		door.set_meta("sealed", true)
	var shapes: Dictionary = changes.get("shapes", {})
	for path: String in shapes:
		for corners: Array in shapes[path]:
			_add_shape(room.get_node(path), corners)
	for path: String in changes.get("removed", []):
		if room.has_node(path):
			room.get_node(path).free()


func _add_shape(model: Node, corners: Array) -> void:
	var polygon := PackedVector2Array()
	for corner: Array in corners:
		polygon.append(Vector2(corner[0], corner[1]))
	var shape := CollisionPolygon2D.new()
	shape.polygon = polygon
	shape.one_way_collision = model.get("one_way_collision")
	model.get_parent().add_child(shape)
