"""Promising rooms to nodes beforehand, so that every `min` is met and no `max` leaves one bare."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, TypeVar

from latchwork.chance import Chance
from latchwork.errors import Impossible
from latchwork.kit import Kit, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.graph.candidates import CandidateList
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.phrases import listing, quantity

Slot = tuple[int, int]
"""A node and `OWN_ROOM`; or a node and the number of one of its joins, for its first corridor."""
OWN_ROOM = -1
Taker = TypeVar("Taker", bound=Hashable)
Prize = TypeVar("Prize", bound=Hashable)


def has_quotas(kit: Kit) -> bool:
    return any(t.weight and (t.min or t.max < UNLIMITED) for t in kit.templates)


def promises(kit: Kit, jobs: PlacementSteps, chance: Chance) -> dict[Slot, Template]:
    """Rooms for the slots that cannot be left to luck. Raises `Impossible` if there are none."""
    candidate_lists, filled = _slots(jobs)
    # A loop needs all the choice that it can have, so its nodes are asked last.
    slots = sorted(chance.shuffled(list(candidate_lists)), key=lambda s: jobs.of(s[0]).step.looped)
    promised = _meet_minimums(kit, {slot: candidate_lists[slot] for slot in slots})
    capped = [s for s in slots if s in filled and not candidate_lists[s].can_repeat(len(slots))]
    rooms = _Matching[Slot, Template](lambda template: template.max)
    for slot, template in promised.items():
        rooms.add(slot, [template, *candidate_lists[slot].usable()])
    for slot in capped:
        if slot not in promised and (
            short := rooms.add(slot, chance.shuffled(candidate_lists[slot].usable()))
        ):
            raise _too_few(jobs, short, rooms)
    # Finding a slot its room may move others, but never lessens the uses of any.
    widest = max((len(candidate_lists[slot].choices) for slot in capped), default=0)
    left = Counter({template: template.min for template in promised.values()})
    kept = {}
    for slot, template in rooms.prizes.items():
        if left[template] > 0 or len(candidate_lists[slot].choices) < widest:
            left[template] -= 1
            kept[slot] = template
    return kept


def _slots(jobs: PlacementSteps) -> tuple[dict[Slot, CandidateList], set[Slot]]:
    """Each slot's candidate_list, and the slots that every level fills."""
    candidate_lists = {(job.step.node, OWN_ROOM): job.candidate_list for job in jobs.order}
    filled = set(candidate_lists)
    for job in jobs.order:
        for number, join in enumerate(job.joins):
            if join.corridors:
                candidate_lists[job.step.node, number] = join.corridors
                filled.update([(job.step.node, number)] * join.least)
    return candidate_lists, filled


def _meet_minimums(kit: Kit, candidate_lists: Mapping[Slot, CandidateList]) -> dict[Slot, Template]:
    slots = _Matching[tuple[Template, int], Slot](lambda _: 1)
    for template in kit.templates:
        if template.weight and template.min:
            suited = [
                slot
                for slot, candidate_list in candidate_lists.items()
                if candidate_list.can_use(template)
            ]
            for use in range(template.min):
                if short := slots.add((template, use), suited):
                    rivals = dict.fromkeys(rival for rival, _ in short)
                    rooms = listing(f"{rival.name} (min = {rival.min})" for rival in rivals)
                    places = quantity(len(short) - 1, "place")
                    raise Impossible(
                        f"{rooms} must be used {sum(rival.min for rival in rivals)} times, but the "
                        f"plan has {places} with the role, tags, depth and passages for that"
                    )
    return {slot: template for (template, _), slot in slots.prizes.items()}


def _too_few(
    jobs: PlacementSteps, slots: list[Slot], rooms: "_Matching[Slot, Template]"
) -> Impossible:
    spent = dict.fromkeys(template for slot in slots for template in rooms.choices[slot])
    what = "corridors" if slots[0][1] != OWN_ROOM else "rooms"
    nodes = jobs.undirected.named(sorted({node for node, _ in slots}))
    return Impossible(
        f"{nodes} need {len(slots)} {what}, but those that suit them allow only {len(slots) - 1}: "
        + listing(f"{template.name} (max = {template.max})" for template in spent)
    )


class _Matching(Generic[Taker, Prize]):
    """Gives each taker one of its choices, of which there are only so many."""

    def __init__(self, supply: Callable[[Prize], int]) -> None:
        self._supply = supply
        self.choices: dict[Taker, Sequence[Prize]] = {}
        self.prizes: dict[Taker, Prize] = {}
        self._holders: defaultdict[Prize, list[Taker]] = defaultdict(list)

    def add(self, new: Taker, choices: Sequence[Prize]) -> list[Taker]:
        """Serve one more, moving others if need be; or give the takers who are one short."""
        self.choices[new] = choices
        wanted_by: dict[Prize, Taker] = {}
        queue = [new]
        for taker in queue:
            for prize in self.choices[taker]:
                if prize not in wanted_by:
                    wanted_by[prize] = taker
                    if len(self._holders[prize]) < self._supply(prize):
                        self._pass_on(prize, wanted_by)
                        return []
                    queue += self._holders[prize]
        return queue

    def _pass_on(self, prize: Prize, wanted_by: Mapping[Prize, Taker]) -> None:
        while True:
            taker = wanted_by[prize]
            self._holders[prize].append(taker)
            old, self.prizes[taker] = self.prizes.get(taker), prize
            if old is None:
                return
            self._holders[prize := old].remove(taker)
