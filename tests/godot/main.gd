extends Node
## Runs the test's script, and ends even if that script is faulty.


## Images are imported only by the editor, so they are read here as they are.
class PngLoader:
	extends ResourceFormatLoader

	func _get_recognized_extensions() -> PackedStringArray:
		return ["png"]

	func _handles_type(type: StringName) -> bool:
		return ClassDB.is_parent_class("ImageTexture", type)

	func _get_resource_type(path: String) -> String:
		return "ImageTexture" if path.get_extension() == "png" else ""

	func _load(path: String, _original: String, _threads: bool, _cache: int) -> Variant:
		var image := Image.new()
		image.load_png_from_buffer(FileAccess.get_file_as_bytes(path))
		return ImageTexture.create_from_image(image)


func _ready() -> void:
	var loader := PngLoader.new()
	ResourceLoader.add_resource_format_loader(loader, true)
	await _run()
	print("@end")
	ResourceLoader.remove_resource_format_loader(loader)
	get_tree().quit()


func _run() -> void:
	var script: GDScript = load("res://testing/test.gd")
	var test: Node = script.new()
	add_child(test)
	await test.run()
