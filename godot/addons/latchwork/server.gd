class_name LatchworkServer
extends RefCounted
## A running `latchwork serve`. It starts at the first request, and ends when this is freed.

const _READ_BYTES := 1 << 16
const _NEWLINE := 10

var _command: PackedStringArray
var _process: Dictionary = {}
var _unread := PackedByteArray()
var _complaints := PackedByteArray()
var _answers: Dictionary[int, Dictionary] = {}
var _asked := 0
var _answered := 0


## [param command] is the program and its arguments.
func _init(command: PackedStringArray) -> void:
	_command = command


## Sends a request such as [code]{"seed": 7}[/code], and waits for the level's JSON or an error.
## The game runs on meanwhile.
func ask(request: Dictionary) -> Dictionary:
	if not _process:
		_process = _start()
	if not _process:
		return LatchworkPack.error("could not start `%s`" % " ".join(_command))
	var number := _asked
	_asked += 1
	_send(JSON.stringify(request))
	while not _answers.has(number):
		await (Engine.get_main_loop() as SceneTree).process_frame
		_receive()
	var answer := _answers[number]
	_answers.erase(number)
	return answer


func _start() -> Dictionary:
	if not _command or OS.has_feature("web"):
		return {}
	return OS.execute_with_pipe(_command[0], _command.slice(1), false)


func _send(line: String) -> void:
	_process.stdio.store_buffer((line + "\n").to_utf8_buffer())


func _is_running() -> bool:
	return OS.is_process_running(_process.pid)


## Answers come in the order of the requests. If the program has ended, the rest are errors.
func _receive() -> void:
	if not _process:
		return
	var has_ended := not _is_running()
	_unread.append_array(_read(_process.stdio))
	_complaints.append_array(_read(_process.stderr))
	while _NEWLINE in _unread:
		var end := _unread.find(_NEWLINE)
		_answer(LatchworkPack.parse(_unread.slice(0, end).get_string_from_utf8()))
		_unread = _unread.slice(end + 1)
	if has_ended:
		var reason := _complaints.get_string_from_utf8().strip_edges()
		while _answered < _asked:
			_answer(LatchworkPack.error("`%s` has ended: %s" % [" ".join(_command), reason]))
		_process = {}
		_unread.clear()
		_complaints.clear()


func _answer(answer: Dictionary) -> void:
	_answers[_answered] = answer
	_answered += 1


## All that has arrived in a pipe that does not block.
func _read(pipe: FileAccess) -> PackedByteArray:
	var bytes := PackedByteArray()
	var part := pipe.get_buffer(_READ_BYTES)
	while part:
		bytes.append_array(part)
		part = pipe.get_buffer(_READ_BYTES)
	return bytes
