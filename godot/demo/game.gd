extends Node2D
## Arrows move, Enter uses stairs and switches, and Tab changes to the other level.

@export_file("*.tscn") var other_scene: String

var _room := ""

@onready var _level: LatchworkLevel = $Level
@onready var _status: Label = $Screen/Status


func _ready() -> void:
	_level.room_entered.connect(func(room: Dictionary) -> void: _room = room.template)
	_level.goal_reached.connect(func() -> void: _room = "You won! Press Tab.")
	_level.gate_entered.connect(_on_gate_entered)
	_level.hazard_touched.connect(func(_terrain: Dictionary) -> void: $Player.go_back())


func _process(_delta: float) -> void:
	var items := _level.held.keys().filter(func(item: String) -> bool: return _level.held[item] > 0)
	_status.text = "%s    %s" % [_room, ", ".join(items)]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_text_newline"):
		_level.use()
	elif event.is_action_pressed("ui_focus_next"):
		get_tree().change_scene_to_file(other_scene)


func _on_gate_entered(passage: Dictionary) -> void:
	for door: Node2D in get_tree().get_nodes_in_group("door"):
		if door.get_meta("id") == passage.get("id"):
			door.modulate.a = 0.25
