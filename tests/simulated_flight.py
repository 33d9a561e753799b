"""When the simulator's body may step in the air, by the formulas of docs/side-view.md."""

from functools import cache
from math import ceil, sqrt


def exact(time):
    """Times are rounded a little, so that equal ones stay equal when tiles are added to them."""
    return round(time * 2**16) / 2**16


@cache
def flights(jump, reach):
    """The take-off speed and gravity of the lowest and the highest real jump, at a run of 1."""
    return [(4 * peak / reach, 8 * peak / reach**2) for peak in (jump, jump + 1) if peak]


@cache
def going_up(jump, reach, height):
    """When each real jump is at a height, or at its own top if that is lower."""
    if not reach:
        return [0]
    return [
        (v - sqrt(max(round(v * v - 2 * g * height, 9), 0))) / g for v, g in flights(jump, reach)
    ]


@cache
def coming_down(jump, reach, turned, height):
    """When each real jump is back at a height, if the head met a roof over the row `turned`."""
    if not reach:
        return [0]
    roof = turned + 0.25 if turned else 0
    return [
        up + sqrt(2 * max(round(min(roof, v * v / (2 * g)) - height, 12), 0) / g)
        for up, (v, g) in zip(going_up(jump, reach, roof), flights(jump, reach), strict=True)
    ]


def columns_behind(ready, leaves_row):
    """The columns behind it that the body is still under when the first real jump leaves a row."""
    return max(ceil(ready - 0.25 - exact(min(leaves_row))), 0)


@cache
def air_tries(jump, reach, air):
    """Each step from a state in the air: its direction, the next state, and what must be clear."""
    doing, turned, row, ready = air
    uncut, tries = jump + 1, []
    near = columns_behind(ready, going_up(jump, reach, jump + 0.25)) if row == jump else 0

    def rises(height):
        return going_up(jump, reach, height)

    def falls(turned, height):
        return coming_down(jump, reach, turned, height)

    def enter(doing, turned, row, ready, left):
        # Bodies that were ready before they left the last row are alike. Merging them saves time.
        return doing, turned, row, max(ready, exact(left) - 2**-16)

    def aside(doing, turned, clear=()):
        if turned == row or doing == "rising" or (turned == uncut and row == jump):
            level, behind = max(rises(row)), "below"
            between = max(rises(row - 0.75)) if row > 1 else -0.75
        else:
            times = falls(turned, row + 0.25)
            level, behind = max(times) if turned == uncut and row >= 0 else min(times), "above"
            between = min(falls(turned, row + 1))
        ways = [(level, ()), (between, (behind,))]
        if turned == uncut and 0 <= row < jump:
            # The highest jump may still be two rows up.
            lower = max(between, *falls(uncut, row + 1.25))
            ways[1:] = (lower, ("above",)), (between, ("above", "far above"))
        for begun, more in ways:
            after = doing, turned, row, max(ready, exact(begun)) + 1
            tries.extend((way, after, (*clear, *more)) for way in ("east", "west"))

    def descend(turned, clear=(), may_step=True):
        left = min(falls(turned, row))
        if may_step and ready < exact(left):
            aside("falling", turned, clear)
        if ready > 0.25 and ready - 0.25 >= exact(left):
            clear = (*clear, "no hazard")
        own = enter("falling", turned, row - 1, ready, left)
        if turned in (0, uncut):
            tries.append(("south", own, clear))
            return
        # A jump that was cut short keeps its own times only from a roof down to the ground.
        if row:
            tries.append(("south", own, (*clear, ("roof", near)) if row == turned else clear))
        if row == 0 or row == turned < jump:
            ends = [[exact(min(falls(t, n))) for t in (uncut, turned)] for n in range(row + 1)]
            due = ready + max(full - cut for full, cut in ends)
            full = enter("falling", uncut, row - 1, due, min(falls(uncut, row)))
            tries.append(("south", full, (*clear, "above") if row else clear))

    if doing == "rising" and row < jump:
        left = max(rises(row + 0.25))
        if in_time := ready < exact(left):
            aside("rising", 0)
        descend(row, may_step=not in_time)
        clear = (("no roof", columns_behind(ready, rises(row + 0.25))),)
        tries.append(("north", enter("rising", 0, row + 1, ready, left), clear))
    elif doing == "rising" or (doing == "falling" and turned == row == jump > 0):
        descend(jump)
        descend(uncut, ("above", ("no roof at the start", near)))
    elif doing == "falling":
        descend(turned, ("above",) if turned == uncut and row == jump else ())
    return tries


@cache
def time_left(jump, reach, air):
    """From when the front can be at the next column until the feet leave the row, at the latest.

    Each answer comes with what must be clear for it.
    """
    doing, turned, row, ready = air
    turned = row if doing == "rising" else turned
    open_above = "above", ("no roof", columns_behind(ready, going_up(jump, reach, jump + 0.25)))
    longer = [(jump + 1, open_above)] * (turned == row == jump > 0)
    return [
        (exact(min(coming_down(jump, reach, apex, row))) - ready, clear)
        for apex, clear in [(turned, ()), *longer]
    ]


def wait_after(left):
    """The wait for the first step of a new jump or a dash, in whole quarters of a tile."""
    return ceil(max(-left, 0) * 4) / 4
