extends Node2D
## The add-on gives each spawned scene the keys of its JSON as metadata, and its `size` in pixels.


func _ready() -> void:
	$Leaf.scale = get_meta("size")
	$Needs.text = get_meta("spends", get_meta("forward"))
