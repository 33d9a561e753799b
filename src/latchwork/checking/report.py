"""What `check` found, as values and in words. Plays are worked out when first asked for."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from latchwork.checking.how_far import HowFar, how_far
from latchwork.checking.rooms import RoomNeeds, room_needs
from latchwork.checking.seeds import SEEDS
from latchwork.checking.subject import Play, Subject, counted, numbered
from latchwork.checking.tiles import END, TRAIL, TileSubject
from latchwork.errors import BadInput, Fault, LatchworkError, OutOfBudget, summarized
from latchwork.formats.pictures import render_image
from latchwork.formats.plan_text import node_lines
from latchwork.geometry import Point
from latchwork.kit import Kit
from latchwork.level.hand_made import level_of
from latchwork.logic.explain import why_expert_lost, why_lost
from latchwork.logic.finding_order import finding_order
from latchwork.logic.network import Step
from latchwork.logic.plan_template import DrawnPlan
from latchwork.logic.prover import BUDGET, UNDECIDED, prove, walkthrough
from latchwork.logic.written_plan import written
from latchwork.phrases import quantity

if TYPE_CHECKING:
    from PIL.Image import Image

Kind = Literal["plan", "level", "map", "recipe", "rooms", "index"]
_ROOMS_SHOWN = 40
ANSWERS = ("finishable", "softlock_free", "unreachable", "walkthrough", "trap")


class Report:
    """The answers about one plan, level, map or recipe. `str(report)` explains them.

    `finishable` and `softlock_free` are None if undecided, or if there was nothing to prove.
    """

    def __init__(
        self,
        kind: Kind,
        subject: Subject | None,
        faults: Sequence[Fault] = (),
        file: str | None = None,
        budget: int = BUDGET,
    ) -> None:
        self.kind, self.file = kind, file
        self.part: str | None = None
        """Which stage of a recipe, or which map of a project, the answers are for."""
        self.drawn: DrawnPlan | None = None
        """Which of a template's plans is not sound."""
        self.kit: Kit | None = None
        """The rooms of a recipe."""
        self.sources: Callable[[], Sequence[str]] = tuple
        """Lists the files behind `file`. For a saved level that means reading its rooms' art."""
        self.subject, self._budget = subject, budget
        self._verdict = prove(subject.network, budget) if subject else UNDECIDED
        self.finishable = self._verdict.finishable
        self.softlock_free = self._verdict.softlock_free
        own = subject.faults(self._verdict.unreachable) if subject else []
        self.faults = tuple(fault.in_file(file) for fault in (*faults, *own))
        """Warnings, and any faults besides the verdict that make it unsound."""
        self.failure: OutOfBudget | None = None
        """Why a recipe's first seed gave no level, if none of the seeds that were tried did."""
        self.notes: list[str] = []
        self.figures: dict[str, int] = {}

    @cached_property
    def unreachable(self) -> Sequence[str | Point] | None:
        """The nodes, or the tiles of the things, that no play reaches."""
        places = self._verdict.unreachable
        return self.subject.unreachable(places) if self.subject and places is not None else None

    @cached_property
    def walkthrough(self) -> Play | None:
        """A winning play."""
        return self._play(self._winning)

    @cached_property
    def trap(self) -> Play | None:
        """A play after which the game cannot be won. It has no steps if no play wins."""
        return self._play(self._verdict.trap)

    @property
    def steps(self) -> dict[str, Sequence[Step] | None]:
        """The `walkthrough` and the `trap` as steps on the subject's network."""
        return {"walkthrough": self._winning, "trap": self._verdict.trap}

    @cached_property
    def order(self) -> list[list[str]]:
        """The items and switches in rounds. Each round needs something from the last."""
        if not self.subject:
            return []
        lost = frozenset(self._verdict.unreachable or ())
        return finding_order(self.subject.network, lost, self._budget)

    @cached_property
    def cause(self) -> str | None:
        """Why no play wins, why the trap loses, or why a recipe gave no level."""
        if self.failure:
            return str(self.failure)
        subject, trap = self.subject, self._verdict.trap
        if subject is None or trap is None:
            return None
        ends = {trap[-1].to: subject.end_of(trap)} if trap else {}

        def name(place: int) -> str | None:
            return ends.get(place) or subject.name(place)

        explain = why_expert_lost if self._verdict.by_expert else why_lost
        sentences = explain(subject.network, trap, name, self._budget)
        return " ".join([*sentences, str(self.how_far)] if self.how_far else sentences)

    @cached_property
    def how_far(self) -> HowFar | None:
        """How far the player gets on a level or map that cannot be won, and the nearest miss."""
        subject, unreachable = self.subject, self._verdict.unreachable
        if self.finishable is not False or unreachable is None:
            return None
        if not isinstance(subject, TileSubject):
            return None
        return how_far(subject.map_input, subject.graph, unreachable)

    @property
    def exit_status(self) -> int:
        """0 if sound, 1 if unsound, 3 if undecided or if a recipe gave no level."""
        if self.softlock_free is False or not all(fault.warning for fault in self.faults):
            return LatchworkError.exit_status
        in_doubt = self.softlock_free is None or (self.kind == "level" and self.unreachable is None)
        return OutOfBudget.exit_status if self.failure or (self.subject and in_doubt) else 0

    @property
    def sound(self) -> bool:
        return self.exit_status == 0

    def __bool__(self) -> bool:
        return self.sound

    @property
    def summary(self) -> str:
        if self.finishable is False:
            words = "cannot be won"
        elif self.softlock_free is False:
            words = f"{'can be won, but ' if self.finishable else ''}the player can get stuck"
        elif self.failure:
            words = f"seeds {SEEDS[0]} to {SEEDS[-1]} gave no level"
        elif self.exit_status == OutOfBudget.exit_status:
            words = "undecided: the proof is past the limit of its budget"
        elif not self.sound:
            words = "unsound"
        else:
            words = "can be won, and no play gets stuck" if self.subject else "no faults"
        if count := sum(fault.warning for fault in self.faults):
            words += f" ({quantity(count, 'warning')})"
        drawn = str(self.drawn) if self.drawn else None
        line = ": ".join(filter(None, [self.file or f"the {self.kind}", self.part, drawn, words]))
        return "; ".join([line, *self.notes])

    @cached_property
    def rooms(self) -> list[RoomNeeds]:
        """What each room of a side-view recipe asks of the player."""
        return room_needs(self.kit) if self.kit else []

    def story(self) -> Iterator[str]:
        """The order of finding and the plays, as lines to read."""
        for room in self.rooms[:_ROOMS_SHOWN]:
            yield from ("", *room.lines())
        if others := self.rooms[_ROOMS_SHOWN:]:
            yield f"and {quantity(len(others), 'more room')}; --json lists them all"
        if not (subject := self.subject):
            return
        if self.drawn:
            yield "The plan that was drawn:"
            yield from (f"     {line}" for line in node_lines(self.drawn.plan))
        if self.order:
            yield "Things can be found in this order:"
            yield from numbered(map(counted, self.order))
        if self._winning:
            yield "A winning play:"
            yield from subject.play_lines(self._winning, losing=False)
        if self._verdict.trap:
            yield "A losing play:"
            yield from subject.play_lines(self._verdict.trap, losing=True)
        if self.how_far and isinstance(subject, TileSubject):
            marked = "nearest miss" if self.how_far.miss else "furthest tile"
            yield f"The player reaches the tiles marked {TRAIL}, and {END} is the {marked}:"
            yield from subject.reach_lines(self.how_far)

    def picture(self, tile: int = 16) -> "Image":
        """A level or map with its losing play drawn on it, or else its winning one.

        If no play wins, it shows how far the player gets. Of a side-view recipe, it shows the
        rooms with what each asks of the player.
        """
        if self.kit and self.rooms:
            from latchwork.checking.room_sheet import room_sheet

            return room_sheet(self.kit, self.rooms, tile)
        if not isinstance(self.subject, TileSubject):
            raise BadInput(f"{self.file or 'this'} is no level or map on which a play can be drawn")
        level, trap = level_of(self.subject.map_input, self.subject.floors), self._verdict.trap
        if self.how_far:
            from latchwork.checking.reach_picture import with_reach

            return with_reach(render_image(level, tile), self.how_far)
        route = [self.subject.map_input.start, *self.subject.route(trap or self._winning or ())]
        if trap:
            return render_image(level, tile, trap=route)
        return render_image(level, tile, play=route)

    def as_json(self) -> dict[str, object]:
        """What `latchwork check --json` prints."""
        keys = ("file", "kind", "part", *ANSWERS, "order", "cause", "faults", "exit_status")
        found: dict[str, object] = {key: getattr(self, key) for key in keys} | self.figures
        if self.rooms:
            found["rooms"] = self.rooms
        if self.drawn:
            found["drawn"] = str(self.drawn)
            found["plan"] = self.subject and written(self.drawn.plan)
        if self.how_far:
            found["how_far"] = self.how_far.as_json()
        if self.failure:
            causes = zip(self.failure.causes, self.failure.codes, strict=True)
            found["causes"] = [{"cause": c, "code": code, "times": n} for (c, n), code in causes]
        return found

    def __str__(self) -> str:
        cause = [self.cause] if self.cause else []
        return "\n".join([self.summary, *self.story(), *cause, *map(str, summarized(self.faults))])

    def __repr__(self) -> str:
        return f"<Report {self.summary}>"

    @cached_property
    def _winning(self) -> Sequence[Step] | None:
        if self.subject and self.finishable:
            return walkthrough(self.subject.network, self._budget)
        return None

    def _play(self, steps: Sequence[Step] | None) -> Play | None:
        return self.subject.play(steps) if self.subject and steps is not None else None
