"""Doing at once, for a small plan and kit, what the first seeds would each do a little of.

Large ones are left to be worked out as they are needed, since most of it never is.
"""

from latchwork.layouts.graph.candidates import CandidateList, RoomShape
from latchwork.layouts.graph.configuration_spaces import Chain, ConfigurationSpaces
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.layouts.graph.plan_source import FixedPlan
from latchwork.layouts.graph.settings import CORRIDOR

_MOST_NODES, _MOST_TRANSFORMS, _LONGEST_SIDE = 48, 64, 24


def make_ready(written: FixedPlan, reach: ConfigurationSpaces) -> None:
    jobs = written.jobs
    templates = {
        template: None
        for candidate_list in jobs.candidate_lists
        for template in candidate_list.of_template
    }
    if (
        written.nodes > _MOST_NODES
        or sum(len(template.transforms) for template in templates) > _MOST_TRANSFORMS
        or max(max(template.drawing.mask.shape) for template in templates) > _LONGEST_SIDE
    ):
        return
    written.sketchbook.fill()
    for candidate_list in dict.fromkeys(jobs.candidate_lists):
        for piece in _pieces(candidate_list):
            _chart(piece)
    for chain, (host, host_way), (candidate_list, way) in _ties(jobs):
        for rim in {piece.rims[host_way]: None for piece in _pieces(host)}:
            stands = reach.toward(chain, rim)
            for piece in _pieces(candidate_list):
                stands[piece.rims[way]]


def _pieces(candidate_list: CandidateList) -> list[RoomShape]:
    return [piece for offer in candidate_list.choices for piece in offer.pieces]


def _ties(
    jobs: PlacementSteps,
) -> dict[tuple[Chain, tuple[CandidateList, int], tuple[CandidateList, int]], None]:
    ties = []
    for job in jobs.order:
        for join in job.joins if job.lead or len(job.joins) > 1 else ():
            host = jobs.candidate_lists[join.host], join.host_way
            ties.append(((CORRIDOR,) * join.least, host, (job.candidate_list, join.way)))
        if lead := job.lead:
            ties.append(
                (
                    lead.chain,
                    (jobs.candidate_lists[lead.end], lead.end_way),
                    (job.candidate_list, lead.way),
                )
            )
    return dict.fromkeys(ties)


def _chart(piece: RoomShape) -> None:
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
