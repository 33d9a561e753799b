"""The plan of one seed's level."""

from latchwork.chance import Seed
from latchwork.layouts.outline import outline
from latchwork.logic.plan import Plan
from latchwork.recipe.pipeline import make_site_and_level
from latchwork.recipe.stage import Stage


def plan_of(stage: Stage, seed: Seed) -> Plan:
    """The written plan, or else the one that the seed's level has."""
    settings = stage.settings
    if settings.plan:
        return settings.plan.spelled_out(settings.has, "plan.")
    site, _ = make_site_and_level(stage, seed)
    return site.arrangement.plan or outline(site.arrangement, settings.has)
