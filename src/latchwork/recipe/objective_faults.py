"""What is wrong with `[progression]` and the areas' locks and items, given the rest of a recipe."""

from collections.abc import Collection, Iterator

from latchwork.errors import Fault
from latchwork.kit import ORDINARY
from latchwork.logic.plan import requirement_faults
from latchwork.logic.requirements import NEVER, is_name, named_in, parse
from latchwork.phrases import NEAR, listing, suggestion
from latchwork.planning.progression import Progression
from latchwork.recipe.settings import Settings

Mistakes = Iterator[tuple[str, str]]
"""Dotted keys, each with what is wrong there."""


def objective_faults(settings: Settings, roles: Collection[str]) -> Iterator[Fault]:
    """`roles` are those that the layout asks for."""
    progression, names = settings.progression or Progression(), _Names(settings)
    mistakes = [*progression.faults(settings.has), *_role_faults(progression, roles)]
    if progression.by_terrain and settings.graph:
        problem = "[graph] makes its plan before it has any terrain; this is for [grid] and [grow]"
        mistakes.append(("progression.by_terrain", problem))
    mistakes += (*names.lock_faults(), *names.home_faults(), *names.spending_faults())
    once = {symbol.switch for symbol in settings.legend.values() if symbol.once}
    once.update(settings.template.once if settings.template else ())
    for name in filter(once.__contains__, progression.switch_names):
        problem = f"{name!r} works `once`, but a planned switch is turned both ways; rename one"
        mistakes.append(("progression.switches", problem))
    return (Fault(problem, key=key) for key, problem in mistakes)


def _role_faults(progression: Progression, roles: Collection[str]) -> Mistakes:
    named = [(f"locks.{role}", role) for role in progression.locks]
    named += [(f"found_in.{item}", role) for item, role in progression.found_in.items()]
    named += [("never_in", role) for role in progression.never_in]
    for key, role in named:
        if role not in (*roles, ORDINARY):
            hint = suggestion(role, roles) or f"; add it to `special`, or use {listing(roles)}"
            yield f"progression.{key}", f"no room of a level has the role {role!r}{hint}"
    if "start" in progression.locks:
        yield "progression.locks.start", "the player begins in that room, so it cannot be locked"


class _Names:
    """The items and switches of a recipe, and the keys that name them."""

    def __init__(self, settings: Settings) -> None:
        self.settings, template = settings, settings.template
        self.progression = progression = settings.progression or Progression()
        symbols = settings.legend.values()
        self.drawn_spent = {symbol.spends for symbol in symbols if symbol.spends}
        self.spent = frozenset(
            [
                *progression.spent_items,
                *self.drawn_spent,
                *(template.consumable if template else ()),
            ]
        )
        switches = [*progression.switch_names, *(template.switches if template else ())]
        self.switches = frozenset([*switches, *(s.switch for s in symbols if s.switch)])
        self.known = {*progression.item_names, *settings.has, *self.switches, *self.drawn_spent}
        self.known.update((s.item for s in symbols if s.item), template.items if template else ())
        self.requirements = settings.locks()

    def lock_faults(self) -> Mistakes:
        """A lock may name a new item, which is then placed. But one like a known name is a typo."""
        for key, needs in self.requirements.items():
            problems = [*requirement_faults(needs, self.spent, self.switches)]
            if not problems and parse(needs) is NEVER:
                problems.append("no player could get in, and every room must be reached")
            yield from ((key, problem) for problem in problems)
            for name in sorted(named_in(needs).intersection(self.progression.by_terrain)):
                yield key, f"this locks doors, but `by_terrain` says that no door may need {name!r}"
            for name in sorted(named_in(needs) - self.known):
                if hint := suggestion(name, self.known, NEAR):
                    yield key, f"nothing gives {name!r}{hint}"

    def home_faults(self) -> Mistakes:
        known = self.known.union(*map(named_in, self.requirements.values()))
        housed = [(f"progression.found_in.{name}", name) for name in self.progression.found_in]
        for number, area in enumerate(self.settings.area):
            housed += ((f"area[{number}].holds", name) for name in area.holds)
        for key, name in housed:
            if name not in known:
                advice = "; list it in the progression's `abilities`, `optional` or `rewards`"
                yield key, f"there is no item {name!r}{suggestion(name, known) or advice}"

    def spending_faults(self) -> Mistakes:
        """What doors use up cannot also be required: the proof assumes that such items are kept."""
        settings, progression, template = self.settings, self.progression, self.settings.template
        kept = {*progression.abilities, *progression.optional, *progression.either_items}
        for role, name in progression.spends_by_role.items():
            key = f"progression.locks.{role}.spends"
            if not is_name(name):
                yield key, f"{name!r} is no name: it is one item, such as 'key'"
            elif name in kept or name in self.switches:
                yield (
                    key,
                    f"the player keeps {name!r}, so it is not spent; write {role} = {name!r}",
                )
        for char, symbol in settings.legend.items():
            if symbol.spends in kept:
                problem = f"the player keeps {symbol.spends!r}, so it is not spent; write `needs`"
                yield f'legend."{char}"', problem
        edges = (e for part in template.parts for e in part.written.edges) if template else ()
        for name in sorted({n for e in edges for n in named_in(e.needs or "")} & self.drawn_spent):
            yield "plan", f"drawn locks spend {name!r}, so no edge can need it"
        for name in sorted(self.spent & settings.movement.with_items.keys()):
            yield f"movement.with.{name}", f"doors spend {name!r}, so it cannot give a move"
        for char, symbol in settings.legend.items() if self.spent else ():
            for name in sorted((self.spent - self.drawn_spent) & named_in(symbol.needs or "")):
                yield f'legend."{char}"', f"doors spend {name!r}, so terrain cannot need it"
