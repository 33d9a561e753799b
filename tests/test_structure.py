"""The source keeps two rules that no linter checks."""

import ast
from collections import defaultdict
from pathlib import Path

import networkx as nx

import latchwork

ROOT = Path(latchwork.__file__).parent
MODULES = {
    ".".join(file.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): (
        ast.parse(file.read_text("utf-8"))
    )
    for file in ROOT.rglob("*.py")
}


def imported_by(tree):
    """Imports inside functions and under `TYPE_CHECKING` count too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module in MODULES:
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def test_a_class_name_has_one_meaning():
    modules = defaultdict(list)
    for name, tree in MODULES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                modules[node.name].append(name)
    assert {name: where for name, where in modules.items() if len(where) > 1} == {}


def test_imports_form_no_circle():
    imports = nx.DiGraph((a, b) for a, tree in MODULES.items() for b in imported_by(tree))
    assert imports.number_of_edges() > len(MODULES)
    assert [group for group in nx.strongly_connected_components(imports) if len(group) > 1] == []
