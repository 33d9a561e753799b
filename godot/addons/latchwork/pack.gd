class_name LatchworkPack
extends RefCounted
## A pack of levels: a compact `.lwpack` file, or a folder with an `index.json`.

const _SIGNATURE := "LWPACK1\n"

## The seeds that have a level.
var seeds: Array[int] = []
## Why the pack could not be opened, or "".
var fault := ""
## Where the relative paths in its levels start.
var folder: String
var _path: String
var _files: Dictionary[int, String] = {}
var _shapes: Array = []
var _blocks: Dictionary[int, Dictionary] = {}


func _init(path: String) -> void:
	_path = path
	var is_compact := path.get_extension().to_lower() == "lwpack"
	folder = path.get_base_dir() if is_compact or path.get_file() == "index.json" else path
	if is_compact:
		_open_compact()
	else:
		_open_folder()


## A file's parsed JSON, or an error in the form that `latchwork serve` gives.
static func read_json(path: String) -> Dictionary:
	if not FileAccess.file_exists(path):
		return error("there is no file %s" % path)
	var parsed := parse(FileAccess.get_file_as_string(path))
	return parsed if parsed else error("%s does not hold a JSON object" % path)


## The object in some JSON text, or an empty Dictionary.
static func parse(text: String) -> Dictionary:
	var parser := JSON.new()
	return parser.data if parser.parse(text) == OK and parser.data is Dictionary else {}


static func error(message: String) -> Dictionary:
	return {"error": "BadInput", "message": message}


## The JSON of one level, or an [method error].
func read(level_seed: int) -> Dictionary:
	if _files.has(level_seed):
		return read_json(_files[level_seed])
	if not _blocks.has(level_seed):
		return error(fault if fault else "%s has no level with seed %d" % [_path, level_seed])
	var block := _blocks[level_seed]
	var file := FileAccess.open(_path, FileAccess.READ)
	file.seek(block.start)
	var lines := _unzip(file, block.bytes).split("\n")
	var place: int = block.seeds.find(level_seed)
	var line := parse(lines[place]) if place < lines.size() else {}
	return _assemble(line.level, line.changes) if line else error("%s is damaged" % _path)


func _open_folder() -> void:
	var index := read_json(folder.path_join("index.json"))
	if str(index.get("format")) != "latchwork-pack":
		fault = index.get("message", "%s is not a Latchwork pack" % _path)
		return
	for entry: Dictionary in index.levels:
		_files[int(entry.seed)] = folder.path_join(entry.file)
	seeds = _files.keys()


func _open_compact() -> void:
	var file := FileAccess.open(_path, FileAccess.READ)
	if not file:
		fault = "there is no file %s" % _path
		return
	if file.get_buffer(_SIGNATURE.length()) != _SIGNATURE.to_ascii_buffer():
		fault = "%s is not a pack that this add-on can read" % _path
		return
	var head := parse(_unzip(file, file.get_32()))
	if not head:
		fault = "%s is damaged" % _path
		return
	_shapes = head.shapes
	var start := file.get_position()
	for listed: Dictionary in head.blocks:
		var block := {
			"start": start, "bytes": listed.bytes, "seeds": PackedInt64Array(listed.seeds)
		}
		for level_seed: int in block.seeds:
			_blocks[level_seed] = block
		start += int(listed.bytes)
	seeds = _blocks.keys()


## The text of the gzip at the file's position, or "" if the file ends too soon.
static func _unzip(file: FileAccess, bytes: int) -> String:
	if bytes < 4 or file.get_position() + bytes > file.get_length():
		return ""
	var packed := file.get_buffer(bytes)
	var size := packed.decode_u32(bytes - 4)
	return packed.decompress(size, FileAccess.COMPRESSION_GZIP).get_string_from_utf8()


## Stamps each room's shape, and then the tiles that differ from those, such as opened doors.
func _assemble(level: Dictionary, changes: Array) -> Dictionary:
	var tiles := []
	var width := int(level.width)
	tiles.resize(width * int(level.height))
	tiles.fill(0.0)
	for id: int in level.rooms.size():
		level.rooms[id].id = float(id)
		if level.rooms[id].has("shape"):
			_stamp(level.rooms[id], tiles, width)
	var at := 0
	for pair in range(0, changes.size(), 2):
		at += int(changes[pair])
		tiles[at] = changes[pair + 1]
	level.tiles = []
	for start in range(0, tiles.size(), width):
		level.tiles.append(tiles.slice(start, start + width))
	return level


func _stamp(room: Dictionary, tiles: Array, width: int) -> void:
	var shape: Dictionary = _shapes[int(room.shape)]
	room.erase("shape")
	room.merge(shape.room.duplicate(true), true)
	if shape.has("outline"):
		room.outline = shape.outline.map(
			func(corner: Array) -> Array: return [corner[0] + room.x, corner[1] + room.y]
		)
	for y: int in shape.tiles.size():
		var row: Array = shape.tiles[y]
		var start := (int(room.y) + y) * width + int(room.x)
		for x in row.size():
			if row[x]:
				tiles[start + x] = row[x]
