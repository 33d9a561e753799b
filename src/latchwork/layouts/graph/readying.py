"""Doing at once, for a small plan and kit, what the first seeds would each do a little of.

Large ones are left to be worked out as they are needed, since most of it never is.
"""

from latchwork.layouts.graph.commissions import Written
from latchwork.layouts.graph.jobs import Jobs
from latchwork.layouts.graph.reach import Chain, Reach
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.layouts.graph.troupe import Piece, Roster

_MOST_NODES, _MOST_TRANSFORMS, _LONGEST_SIDE = 48, 64, 24


def make_ready(written: Written, reach: Reach) -> None:
    jobs = written.jobs
    templates = {template: None for roster in jobs.rosters for template in roster.of_template}
    if (
        written.nodes > _MOST_NODES
        or sum(len(template.transforms) for template in templates) > _MOST_TRANSFORMS
        or max(max(template.drawing.mask.shape) for template in templates) > _LONGEST_SIDE
    ):
        return
    written.sketchbook.fill()
    for roster in dict.fromkeys(jobs.rosters):
        for piece in _pieces(roster):
            _chart(piece)
    for chain, (host, host_way), (roster, way) in _ties(jobs):
        for rim in {piece.rims[host_way]: None for piece in _pieces(host)}:
            stands = reach.toward(chain, rim)
            for piece in _pieces(roster):
                stands[piece.rims[way]]


def _pieces(roster: Roster) -> list[Piece]:
    return [piece for offer in roster.choices for piece in offer.pieces]


def _ties(jobs: Jobs) -> dict[tuple[Chain, tuple[Roster, int], tuple[Roster, int]], None]:
    ties = []
    for job in jobs.order:
        for join in job.joins if job.lead or len(job.joins) > 1 else ():
            host = jobs.rosters[join.host], join.host_way
            ties.append(((CORRIDOR,) * join.least, host, (job.roster, join.way)))
        if lead := job.lead:
            ties.append(
                (lead.chain, (jobs.rosters[lead.end], lead.end_way), (job.roster, lead.way))
            )
    return dict.fromkeys(ties)


def _chart(piece: Piece) -> None:
    """What the proof will ask of a room, wherever its doors come to lie."""
    offer = piece.offer
    for variant in piece.variants if piece.template.rules.movement.view == "top" else ():
        goals = (
            [(variant.locate(tile),) for tile in offer.tiles("goal")] if offer.part.is_goal else []
        )
        for chart in map(variant.chart_with, goals) if goals else [variant.chart]:
            for door in variant.doors:
                for opening in door.openings:
                    chart.thresholds[opening]
