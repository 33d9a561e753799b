"""Which room to try next, so that each gets its share and none passes its `max`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from latchwork.kit import Template
from latchwork.layouts.graph.candidates import Candidate, CandidateList
from latchwork.layouts.graph.preassignment import Slot
from latchwork.layouts.layout import Attempt
from latchwork.placement.markers import Need

_MOST_OWED = 6


class RoomPicker:
    """Draws rooms by weight. One that is drawn and does not fit is owed a turn at a later node.

    Without that, small rooms would take the turns that large ones miss. Where a level must be
    `thrifty` with space, or `needs` markers, later attempts take the best of ever more draws.
    """

    def __init__(
        self,
        promised: Mapping[Slot, Template],
        needs: Sequence[Need],
        attempt: Attempt,
        *,
        thrifty: bool,
    ) -> None:
        self._chance, self.promised = attempt.chance, promised
        # Markers have no say until a level has lacked them, or `[populate]` would move rooms.
        self._needs, self._thrifty = needs if attempt.unfurnished else (), thrifty
        self._draws = 1 + attempt.unfurnished + (attempt.number // 2 if thrifty else 0)
        self.uses = Counter(promised.values())
        """The rooms that stand, and those that are promised whether they stand or not."""
        self._owed: list[Template] = []
        self._due: Template | None = None

    def deal(self, candidate_list: CandidateList) -> Template:
        """The room whose turn it is. Until the next deal, it comes first among `offers`."""
        for number, template in enumerate(self._owed if self._draws == 1 else ()):
            if template in candidate_list.of_template:
                self._due = self._owed.pop(number)
                return template
        offer = candidate_list.draw(self._chance)
        for _ in range(self._draws - 1):
            offer = max(offer, candidate_list.draw(self._chance), key=self._merit)
        self._due = offer.template
        return self._due

    def owe(self, template: Template) -> None:
        if len(self._owed) < _MOST_OWED and self.uses[template] < template.max:
            self._owed.append(template)

    def offers(self, candidate_list: CandidateList) -> Iterator[Candidate]:
        """Each offer that may still be used, once, the likeliest first."""
        uses = self.uses
        seen: set[Candidate] = set()
        for offer in self._shuffled(candidate_list):
            if offer not in seen:
                if candidate_list.is_promised or uses.get(offer.template, 0) < offer.template.max:
                    yield offer
                seen.add(offer)
                if len(seen) == len(candidate_list.choices):
                    return

    def _shuffled(self, candidate_list: CandidateList) -> Iterator[Candidate]:
        if self._due in candidate_list.of_template:
            yield self._chance.pick(candidate_list.of_template[self._due])
        for _ in candidate_list.choices:
            yield candidate_list.draw(self._chance)
        yield from candidate_list.heaviest_first

    def _merit(self, offer: Candidate) -> float:
        template, role = offer.template, offer.part.role
        markers = sum(need.count * need.worth(template, role) for need in self._needs)
        return (1 + markers) / (template.drawing.mask.size if self._thrifty else 1)
