"""What is wrong with a recipe's areas and special rooms."""

from collections import Counter
from collections.abc import Iterator, Mapping

from latchwork.errors import Fault
from latchwork.kit import ORDINARY
from latchwork.layouts.graph.settings import ROLES
from latchwork.phrases import BACKWARDS, suggestion
from latchwork.planning.structure import GOAL, Special, Structure
from latchwork.recipe.settings import Settings

MAX_COUNT = 100_000
MAX_IN_A_ROW = 20


def structure_faults(settings: Settings) -> Iterator[Fault]:
    if settings.arena and settings.area:
        yield Fault("an arena has no doors between areas", key="area")
    names = Counter(area.name.casefold() for area in settings.area)
    for number, area in enumerate(settings.area):
        if names[area.name.casefold()] > 1:
            yield Fault(f"two areas are named {area.name!r}", key=f"area[{number}].name")
        if area.rooms[0] > area.rooms[1]:
            yield Fault(BACKWARDS, key=f"area[{number}].rooms")
    special, table = settings.structure().special, next(iter(settings.layout_tables()), "")
    for role, rule in special.items():
        if role.casefold() in _taken_roles(settings):
            problem = f"{role!r} has a meaning of its own; give the special room another name"
            yield Fault(problem, key=f"{table}.special.{role}")
        for key, problem in (*_own_faults(rule), *_before_faults(role, special)):
            yield Fault(problem, key=f"{table}.special.{role}.{key}")


def _taken_roles(settings: Settings) -> set[str]:
    roles = {"start", GOAL, ORDINARY, *(ROLES if settings.graph else ())}
    if settings.grow:
        roles |= {"loot", *(path.role.casefold() for path in settings.grow.paths)}
    return roles


def _own_faults(rule: Special) -> Iterator[tuple[str, str]]:
    least, most = rule.count_range
    if least < 0 or most > MAX_COUNT:
        yield "count", f"it must be from 0 to {MAX_COUNT:,}"
    elif least > most:
        yield "count", BACKWARDS
    if rule.depth and rule.depth[0] > rule.depth[1]:
        yield "depth", BACKWARDS
    if rule.dead_end and rule.before:
        yield "dead_end", "a room that comes `before` another has two doors, so it is no dead end"
    if rule.dead_end and (rule.touches or 1) > 1:
        yield "dead_end", f"a dead end has one door, but `touches` asks for {rule.touches}"
    if rule.touches and rule.before:
        yield "touches", "such a room is on no needed way, so it cannot come `before` another"


def _before_faults(role: str, special: Mapping[str, Special]) -> Iterator[tuple[str, str]]:
    rule = special[role]
    if not (target := rule.before):
        return
    row: list[str] = [role]
    while len(row) <= MAX_IN_A_ROW and (last := special.get(row[-1])) and last.before:
        row.append(last.before)
    rivals = [other for other in special if other != role and special[other].before == target]
    if target != GOAL and target not in special:
        hint = suggestion(target, [GOAL, *special])
        yield "before", f"it must be 'goal' or another special role, and not {target!r}{hint}"
    elif len(set(row)) < len(row):
        circle = ", ".join(dict.fromkeys(row))
        yield "before", f"these roles come before each other in a circle: {circle}"
    elif len(row) > MAX_IN_A_ROW:
        yield "before", f"the row is past the limit of {MAX_IN_A_ROW} roles"
    elif rivals:
        yield "before", f"{rivals[0]!r} comes before {target!r} too, which has only one way in"
    elif target != GOAL and (special[target].touches or 1) > 1:
        yield "before", f"{target!r} has only one way in, so it cannot have `touches`"
    elif row[-1] in (GOAL, *special) and _has_other_count(role, special):
        yield "count", f"there is one before each room of {target!r}, so leave this out"


def _has_other_count(role: str, special: Mapping[str, Special]) -> bool:
    rule = special[role]
    return rule.count is not None and rule.count_range != Structure((), special).count_range(role)
