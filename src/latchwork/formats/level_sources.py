"""The files that a level was made from, which saving it must never overwrite."""

from latchwork.level import Level


def sources_of(level: Level) -> list[str]:
    """The files that a level's recipe, or else its art, was read from."""
    sources = list(level.sources)
    if level.art and not sources:
        from latchwork.formats.level_art import source_files

        sources += (room.file for room in level.art.rooms.values())
        sources += map(str, source_files(level.art))
    return sources
