extends Node2D
## The base of a test's script, which defines `run()` and reports what it finds.


func report(key: String, value: Variant) -> void:
	print("@report ", JSON.stringify({key: plain(value)}, "", false, true))


## Draws a node that is not yet in the tree, on black, and frees it.
func picture(key: String, node: Node, size: Vector2i) -> void:
	var view := SubViewport.new()
	view.size = size
	view.render_target_update_mode = SubViewport.UPDATE_ONCE
	view.canvas_item_default_texture_filter = Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	RenderingServer.set_default_clear_color(Color.BLACK)
	view.add_child(node)
	add_child(view)
	await screenshot(key, view)
	view.free()


func screenshot(key: String, view: Viewport = get_viewport()) -> void:
	var png := ""
	await get_tree().process_frame
	if DisplayServer.get_name() != "headless":
		await RenderingServer.frame_post_draw
		png = Marshalls.raw_to_base64(view.get_texture().get_image().save_png_to_buffer())
	print("@picture ", JSON.stringify([key, png]))


## A value in JSON's types. A vector becomes a list.
func plain(value: Variant) -> Variant:
	if value is Vector2 or value is Vector2i:
		return [value.x, value.y]
	if value is Dictionary:
		var table := {}
		for key: Variant in value:
			table[key] = plain(value[key])
		return table
	return Array(value).map(plain) if typeof(value) >= TYPE_ARRAY else value
