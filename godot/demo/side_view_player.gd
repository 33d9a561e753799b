extends CharacterBody2D
## Space jumps. These numbers give a little more than the recipe's `jump = 3` and `reach = 3`.

const SPEED := 90.0
const TAKE_OFF := 320.0
const GRAVITY := 900.0

@export var level: LatchworkLevel

var _is_climbing := false
var _last_ground := Vector2.ZERO


func _physics_process(delta: float) -> void:
	if not level.map:
		return
	var climb := Input.get_axis("ui_up", "ui_down")
	var jumps := Input.is_action_pressed("ui_select")
	var is_on_ladder := level.map.terrain_at(level.tile_at(global_position)).has("ladder")
	_is_climbing = is_on_ladder and (_is_climbing or climb != 0) and not jumps
	level.dropping = climb > 0
	velocity.x = Input.get_axis("ui_left", "ui_right") * SPEED
	if _is_climbing:
		velocity.y = climb * SPEED
	elif jumps and (is_on_floor() or is_on_ladder):
		velocity.y = -TAKE_OFF
	else:
		var is_cut_short := velocity.y < 0 and not jumps
		velocity.y += GRAVITY * delta * (3 if is_cut_short else 1)
	if is_on_floor():
		_last_ground = global_position
	move_and_slide()


## The proof assumes that a death puts the player back where the move began.
func go_back() -> void:
	global_position = _last_ground
	velocity = Vector2.ZERO
