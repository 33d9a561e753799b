"""Trying the plans that a template can make: all of them if they are few, or else a sample."""

from collections.abc import Iterator

from latchwork.checking.report import Kind, Report
from latchwork.checking.subject import PlanSubject
from latchwork.errors import Failure, Fault, Impossible, OutOfBudget
from latchwork.layouts.graph.plan_checks import checked_draw
from latchwork.layouts.graph.written_demand import awaits_objectives
from latchwork.layouts.layout import Demand, Layout
from latchwork.logic.plan import MAX_FAULTS
from latchwork.logic.plan_template import DrawnPlan, PlanChoice, PlanTemplate
from latchwork.phrases import quantity

_NODES_PROVEN, _NODES_FITTED = 80_000, 8_000
_LEAST_TRIALS = 4


def template_report(
    kind: Kind, template: PlanTemplate, demand: Demand | None, file: str | None, budget: int
) -> Report:
    """The report on the first plan that is not sound, or else on the first plan of all.

    With a `demand`, each plan must also be sound when its nodes are rooms.
    """
    first, warnings, tried = None, dict[Fault, None](), 0
    for drawn in _trials(template, _NODES_PROVEN):
        report = _drawn_report(kind, drawn, demand, file, budget)
        if not report.sound:
            report.drawn = drawn
            return report
        first, tried = first or report, tried + 1
        warnings |= dict.fromkeys(report.faults)
    assert first is not None
    first.faults = tuple(warnings)[:MAX_FAULTS]
    most = (_most_trials(template, choice, _NODES_PROVEN) for choice in template.choices)
    is_whole, plans = all(map(template.is_small, template.choices, most)), quantity(tried, "plan")
    first.notes = [f"tried all its {plans}" if is_whole else f"tried a sample of {plans}"]
    first.figures = {"plans_tried": tried}
    return first


def unfilled_plans(template: PlanTemplate, layout: Layout) -> Iterator[Fault]:
    """A warning if the rooms cannot fill some sound plans, which are then never drawn."""
    from latchwork.layouts.graph.layout import GraphLayout

    assert isinstance(layout, GraphLayout)
    with layout.kit.lock:
        flaws = [(drawn, layout.flaw(drawn)) for drawn in _trials(template, _NODES_FITTED)]
    if found := [drawn.blamed(flaw.why) for drawn, flaw in flaws if flaw]:
        failure = Failure("graph.some_unfilled", count=len(found), tried=len(flaws), why=found[0])
        yield Fault(str(failure), True, key="plan", code=failure.code)


def _drawn_report(
    kind: Kind, drawn: DrawnPlan, demand: Demand | None, file: str | None, budget: int
) -> Report:
    subject, faults = None, list[Fault]()
    try:
        if not (demand and awaits_objectives(drawn.plan, demand)):
            subject = PlanSubject(drawn.plan)
        if demand:
            checked_draw(drawn, demand)
    except Impossible as flaw:
        faults.append(Fault(str(flaw.failure), code=flaw.code))
    except OutOfBudget as error:
        faults.append(Fault(error.args[0], warning=True))
    report = Report(kind, subject, faults, file, budget)
    if report.softlock_free is False:  # Its cause says the same, and more.
        report.faults = tuple(fault for fault in report.faults if fault.warning)
    return report


def _trials(template: PlanTemplate, nodes: int) -> Iterator[DrawnPlan]:
    for choice in template.choices:
        yield from template.trials(choice, _most_trials(template, choice, nodes))


def _most_trials(template: PlanTemplate, choice: PlanChoice, nodes: int) -> int:
    return max(_LEAST_TRIALS, nodes // (template.extents[choice].nodes * len(template.choices)))
