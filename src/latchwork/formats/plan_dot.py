"""A plan in Graphviz's DOT language."""

from latchwork.formats.pictures import palette
from latchwork.formats.plan_passages import holdings, passages, plan_emblems, role
from latchwork.logic.plan import Plan
from latchwork.phrases import legible


def plan_dot(plan: Plan) -> str:
    emblems = plan_emblems(plan)
    lines = [
        'node [shape=box, style="rounded,filled", fontname=Helvetica]',
        "edge [fontname=Helvetica, fontsize=11]",
    ]
    for node in plan.nodes:
        label = _quoted(node.id, *(caption for _, caption in holdings(node)))
        colour = palette.ROLES.get(role(plan, node), palette.FLOOR).hex
        lines.append(f'{_quoted(node.id)} [label={label}, fillcolor="{colour}"]')
    for source, target, one_way, label, keys in passages(plan):
        looks = [f"dir={'forward' if one_way else 'none'}"]
        if label:
            looks.append(f"label={_quoted(label)}")
        if keys:
            colour = emblems[keys[0]].colour.toward(palette.INK, 0.25).hex
            looks.append(f'color="{colour}", penwidth=2')
        lines.append(f"{_quoted(source)} -> {_quoted(target)} [{', '.join(looks)}]")
    return "digraph plan {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _quoted(*lines: str) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(legible(line).translate(escapes) for line in lines) + '"'
