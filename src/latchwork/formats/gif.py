"""A replay as an animated GIF: a few failed attempts in brief, then the last one."""

from collections.abc import Iterable
from io import BytesIO
from itertools import starmap
from math import ceil, floor

from PIL import Image, ImageDraw

from latchwork.formats.pictures import level_picture, palette, png
from latchwork.formats.pictures.looks import printable
from latchwork.formats.pictures.marks import Label, Mark, Picture
from latchwork.formats.replay_frames import Animation, AnimationStep
from latchwork.geometry import Box
from latchwork.phrases import one_line
from latchwork.recipe.replay import RecordedAttempt, Replay

MAX_FRAMES = 150
"""For the rooms of the last attempt. Where there are more steps, a frame covers several."""
MAX_FAILED_ATTEMPTS, FAILED_FRAMES, SIGN_FRAMES = 3, 20, 16
_MOST_PASTES = 300_000
# In pixels.
_SIDE, _MOST_TILE, _MARGIN, _BAR, _LEAST_WIDTH = 880, 24, 24, 64, 640
_MILLISECONDS = {
    "build": 800,
    "lock": 800,
    "hide": 600,
    "furnish": 600,
    "fail": 1800,
    "prove": 3000,
}
_USUAL_MILLISECONDS = 140


def replay_gif(replay: Replay) -> bytes:
    attempts = [*replay.attempts[:-1][:MAX_FAILED_ATTEMPTS], replay.attempts[-1]]
    animations = [Animation(replay, attempt) for attempt in attempts]
    screen = _Screen(animations)
    shown = [
        (attempt, animation, number)
        for attempt, animation in zip(attempts, animations, strict=True)
        for number in _shown_steps(
            animation, MAX_FRAMES if animation is animations[-1] else FAILED_FRAMES
        )
    ]

    def frame(attempt: RecordedAttempt, animation: Animation, number: int) -> Image.Image:
        image = screen.picture(animation, number)
        place = f"attempt {attempt.number:,}, step {number + 1:,} of {len(animation.steps):,}"
        screen.caption(
            image, animation.steps[number], f"Seed {printable(str(replay.seed))}, {place}"
        )
        return screen.indexed(image)

    actions = (animation.steps[number].action for _, animation, number in shown)
    durations = [_MILLISECONDS.get(action, _USUAL_MILLISECONDS) for action in actions]
    # Pillow keeps a copy of each frame, so ours are made only as it asks for them.
    frames, file = starmap(frame, shown), BytesIO()
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()


def _shown_steps(animation: Animation, most: int) -> list[int]:
    """The numbers of the steps that get a frame."""
    most = min(most, max(FAILED_FRAMES, _MOST_PASTES // (len(animation.rooms) + 1)))
    built = len(animation.steps) if animation.built is None else animation.built
    return [*_spread(range(built), most), *_spread(range(built, len(animation.steps)), SIGN_FRAMES)]


class _Screen:
    """One size, scale and set of colours for several animations."""

    def __init__(self, animations: list[Animation]) -> None:
        width, height = (max(animation.bounds[axis] for animation in animations) for axis in (2, 3))
        tile = min(_MOST_TILE, _SIDE / max(width, height))
        self.tile = floor(tile) or tile
        self.width = max(_LEAST_WIDTH, ceil(width * self.tile) + 2 * _MARGIN)
        self.height = ceil(height * self.tile) + 2 * _MARGIN
        self._pictures = {animation: animation.pictures(self.tile) for animation in animations}
        last = animations[-1]
        ground = (
            level_picture.ground_marks(last.level, last.looks, self.tile)
            if last.level and last.looks
            else ()
        )
        self._ground = png.paint(self._page(last, ground))
        self._colours = self._colours_of(last)

    def picture(self, animation: Animation, number: int) -> Image.Image:
        is_built = animation.built is not None and number >= animation.built
        return self._level(animation, number) if is_built else self._rooms(animation, number)

    def caption(self, image: Image.Image, step: AnimationStep, place: str) -> None:
        colour = palette.TRAP.toward(palette.WHITE, 0.4) if step.action == "fail" else palette.TEXT
        words = one_line(step.caption, (self.width - 2 * _MARGIN) // 9)
        labels = [
            Label(words, _MARGIN, 27, 18, colour),
            Label(place, _MARGIN, 50, 14, palette.QUIET_TEXT),
        ]
        bar = png.paint(Picture("", self.width, _BAR, palette.INK, (0, 0), 1, labels))
        image.paste(bar, (0, self.height))

    def indexed(self, image: Image.Image) -> Image.Image:
        return image.quantize(palette=self._colours, dither=Image.Dither.NONE)

    def _colours_of(self, animation: Animation) -> Image.Image:
        """The colours of the last step, of every room, and of the captions and outlines."""
        sample = self.picture(animation, len(animation.steps) - 1)
        self.caption(sample, AnimationStep("fail", "Colours of a caption"), "and of the line below")
        for number, picture in enumerate(p for each in self._pictures.values() for p in each):
            small = picture.resize((12, 12), Image.Resampling.NEAREST)
            sample.paste(small, (12 * number % self.width, 0), small)
        for number, colour in enumerate((palette.TRAP, palette.WHITE, palette.TEXT, palette.WOOD)):
            sample.paste(colour[:3], (24 * number, 12, 24 * number + 24, 24))
        return sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)

    def _rooms(self, animation: Animation, number: int) -> Image.Image:
        image = Image.new("RGB", (self.width, self.height + _BAR), palette.NIGHT[:3])
        origin, pictures = self._origin(animation), self._pictures[animation]
        draw = ImageDraw.Draw(image)
        for look, box, since, until in animation.rooms:
            if since <= number < until:
                image.paste(pictures[look], self._corners(box, origin)[:2], pictures[look])
        for box, since, until in animation.doors:
            if since <= number < until:
                draw.rectangle(self._corners(box, origin), palette.WOOD[:3])
        action, _, room = animation.steps[number]
        if room is not None:
            colour = palette.TRAP if action == "undo" else palette.WHITE
            draw.rectangle(self._corners(animation.rooms[room].box, origin), None, colour[:3], 2)
        return image

    def _level(self, animation: Animation, number: int) -> Image.Image:
        assert animation.looks
        shown = {id(sign) for since, sign in animation.signs if since <= number}
        looks = animation.looks._replace(
            locks=[sign for sign in animation.looks.locks if id(sign) in shown],
            portals=[sign for sign in animation.looks.portals if id(sign) in shown],
            entities=[sign for sign in animation.looks.entities if id(sign) in shown],
        )
        signs = level_picture.sign_marks(looks, self.tile, self._origin(animation), least_size=16)
        return png.paint_over(self._ground.copy(), self._page(animation, signs))

    def _page(self, animation: Animation, marks: Iterable[Mark]) -> Picture:
        size = self.width, self.height + _BAR
        return Picture("", *size, palette.NIGHT, self._origin(animation), self.tile, marks)

    def _origin(self, animation: Animation) -> tuple[int, int]:
        """The pixel of the tile (0, 0), with the animation in the middle of the screen."""
        left, top, width, height = animation.bounds
        x = (self.width - width * self.tile) / 2 - left * self.tile
        return round(x), round((self.height - height * self.tile) / 2 - top * self.tile)

    def _corners(self, box: Box, origin: tuple[int, int]) -> Box:
        left, top, width, height = (round(length * self.tile) for length in box)
        x, y = origin[0] + left, origin[1] + top
        return x, y, x + max(width - 1, 0), y + max(height - 1, 0)


def _spread(numbers: range, most: int) -> range:
    """At most `most` of the numbers, evenly spaced, and with the last among them."""
    step = max(1, ceil(len(numbers) / most))
    from_the_last = numbers[::-step]
    return from_the_last[::-1]
