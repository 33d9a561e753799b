"""What counting alone can show: that no seed can succeed, or that a room is never used."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from latchwork.errors import Failure, Fault, Impossible
from latchwork.kit import ORDINARY, Template
from latchwork.kit.lint import never_used
from latchwork.kit.template import room_names
from latchwork.phrases import listing, quantity
from latchwork.placement.candidates import Candidates
from latchwork.placement.room_rules import WithinBounds
from latchwork.placement.slot import Slot, SlotCount

WhyNot = Callable[[Template, Slot], Failure | None]
"""A layout's own reason why a room that passes every constraint still cannot fill a slot."""

_REASONS_SHOWN = 6


class Feasibility:
    """Judges the `slots` that every level of a layout has, with no thought of where they lie."""

    def __init__(
        self, candidates: Candidates, slots: Sequence[SlotCount], why_not: WhyNot | None = None
    ) -> None:
        self._candidates, self._why_not = candidates, why_not
        self._slots = [count for count in slots if count.most]
        self._usable = [
            frozenset(t for t in candidates.rooms(slot) if not (why_not and why_not(t, slot)))
            for slot, _, _ in self._slots
        ]

    def check(self) -> None:
        """Raise `Impossible` if there is a reason that holds for every seed."""
        for (slot, least, _), usable in zip(self._slots, self._usable, strict=True):
            if least and not usable:
                raise Impossible(self.no_room(slot))
        self._check_minimums()
        self._check_maximums()
        self._check_area()

    def unused(self) -> Iterator[Fault]:
        """A warning for each room that no slot can take, if some slot asks for its role."""
        used = frozenset().union(*self._usable)
        for template in self._candidates.kit.templates:
            if template.weight and template not in used and self._slots_of(template):
                yield never_used(template, self.why_unused(template))

    def why_unused(self, template: Template) -> Failure:
        if not (slots := self._slots_of(template)):
            return Failure("room.no_position", role=template.role)
        # The slot that the room was drawn for has the reason that the designer wants to hear.
        slot = next((slot for slot in slots if slot.role == template.role), slots[0])
        return self._reason(template, slot)

    def no_room(self, slot: Slot, who: str | None = None) -> Failure:
        """Why no room can fill a slot: each reason once, with the rooms that it holds for."""
        who = who or ("an ordinary room" if slot.role == ORDINARY else f"the {slot.role} room")
        if not (pool := self._candidates.of_role(slot.role)):
            return Failure("room.none_of_role", who=who, role=slot.role)
        by_reason: defaultdict[str, list[str]] = defaultdict(list)
        for template in pool:
            by_reason[str(self._reason(template, slot))].append(template.name)
        shown = sorted(by_reason.items(), key=lambda entry: -len(entry[1]))[:_REASONS_SHOWN]
        reasons = "".join(f"\n  {listing(names)}: {why}" for why, names in shown)
        return Failure("room.none_usable", room_names(pool), who=who, reasons=reasons)

    def _slots_of(self, template: Template) -> list[Slot]:
        of_role = self._candidates.of_role
        roles = {slot.role for slot, _, _ in self._slots}
        served = {r for r in roles if (pool := of_role(r)) and pool[0].role == template.role}
        return [slot for slot, _, _ in self._slots if slot.role in served]

    def _reason(self, template: Template, slot: Slot) -> Failure:
        failure = self._candidates.rejection(template, slot)
        failure = failure or (self._why_not(template, slot) if self._why_not else None)
        assert failure, f"{template.name} can fill {slot}"
        return failure

    def _check_minimums(self) -> None:
        """Rooms that can use only certain slots must not ask for more than there are of those."""
        slots_of = {
            template: frozenset(n for n, usable in enumerate(self._usable) if template in usable)
            for template in self._candidates.limited
            if template.min
        }
        for template, own in slots_of.items():
            if not own:
                why = self.why_unused(template)
                raise Impossible(
                    Failure("room.min_never_used", [template.name], min=template.min, why=why)
                )
        for numbers in dict.fromkeys(slots_of.values()):
            rivals = [template for template, own in slots_of.items() if own <= numbers]
            uses, most = sum(t.min for t in rivals), sum(self._slots[n].most for n in numbers)
            if uses > most:
                places = quantity(most, "place")
                raise Impossible(
                    Failure("room.mins_too_high", room_names(rivals), uses=uses, places=places)
                )

    def _check_maximums(self) -> None:
        """Slots that can use only certain rooms must not need more than those rooms allow."""
        for rooms in dict.fromkeys(self._usable):
            counts = zip(self._slots, self._usable, strict=True)
            needed = sum(count.least for count, usable in counts if usable <= rooms)
            if (allowed := sum(template.max for template in rooms)) < needed:
                raise Impossible(
                    Failure("room.maxes_too_low", room_names(rooms), needed=needed, allowed=allowed)
                )

    def _check_area(self) -> None:
        for rule in self._candidates.constraints:
            if isinstance(rule, WithinBounds):
                counts = zip(self._slots, self._usable, strict=True)
                least = sum(
                    c.least * min(t.area for t in usable) for c, usable in counts if c.least
                )
                if least > (area := rule.bounds[0] * rule.bounds[1]):
                    facts = {"key": rule.key, "bounds": list(rule.bounds), "area": area}
                    raise Impossible(Failure("room.area_too_large", (), least=least, **facts))
