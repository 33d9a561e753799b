"""What `[progression]` and `[[area]]` say together, before there is any graph."""

from collections.abc import Collection

from latchwork.logic.requirements import Has, names_of, parse, terms
from latchwork.planning.progression import Progression
from latchwork.planning.structure import Structure


class Wishes:
    """The objectives that are left for a player who starts with `has`, and where they belong.

    Nothing here depends on the seed. The requirements must be readable.
    """

    def __init__(
        self, progression: Progression, structure: Structure, has: Collection[str]
    ) -> None:
        self.progression = progression = progression.beyond(has)
        self.structure, self.has = structure, has
        self.needs_by_role = progression.needs_by_role
        self.spends_by_role = progression.spends_by_role
        self.entries = {area.name: parse(area.entry) for area in structure.areas if area.entry}
        self.touching = {role for role, rule in structure.special.items() if rule.touches}
        self.exclusive = set[str]().union(*map(names_of, self.needs_by_role.values()))
        """The items that lock the rooms of some role, and nothing else."""
        self.exclusive.difference_update(progression.switch_names)
        self.copies: dict[str, int] = {}
        """For each item that a role's lock or an entry names, the most that any of them needs."""
        for needs in (*self.needs_by_role.values(), *self.entries.values()):
            for term in terms(needs):
                if isinstance(term, Has) and term.name not in has:
                    self.copies[term.name] = max(self.copies.get(term.name, 0), term.count)
        held = [name for name in has if name not in progression.spent_items]
        self.found_in = {n: role for n, role in progression.found_in.items() if n not in held}
        self.held_by: dict[str, list[str]] = {}
        """The areas that hold each item, once for each copy."""
        for area in structure.areas:
            for name in area.holds:
                if name not in held:
                    self.held_by.setdefault(name, []).append(area.name)
        self.listed = {*progression.item_names, *progression.switch_names} - {*progression.rewards}
        """The items and switches whose purpose the progression gives."""
        self.is_directed = bool(
            progression.locks
            or progression.never_in
            or progression.either
            or self.found_in
            or self.held_by
            or self.entries
            or self.touching
        )

    @property
    def implied(self) -> list[str]:
        """The items that only a role's lock or an entry names. Each level decides their purpose."""
        return [name for name in self.copies if name not in self.listed]

    @property
    def housed(self) -> list[str]:
        """The items and switches that `found_in` or `holds` names."""
        return list(dict.fromkeys([*self.found_in, *self.held_by]))

    def key_of(self, name: str) -> str:
        """The recipe's key that says where an item lies."""
        if name in self.found_in:
            return f"progression.found_in.{name}"
        return f"area {self.held_by[name][0]!r}: holds" if name in self.held_by else "plan"
