"""The shape of the code."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from condbench.machines import MACHINES, OWNERS, SETTINGS

PACKAGE = Path(__file__).resolve().parents[1] / "condbench"
LAYERS = (
    "design",
    "machines",
    "reader",
    "engine",
    "formats",
    "results",
    "scenes",
    "panels",
    "fitting",
    "app",
    "api",
    "cli",
)


def modules(layer):
    return [*(PACKAGE / layer).glob("*.py")]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/*.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_go_one_way(layer):
    names = [name.split(".") for path in modules(layer) for name in imported(path)]
    used = {name[1] for name in names if name[0] == "condbench"} - {"__version__"}
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])
    assert layer in ("app", "api") or "textual" not in {name[0] for name in names}


@pytest.mark.parametrize("layer", ["engine", "results", "scenes", "panels", "app"])
def test_nothing_downstream_names_a_machine(layer):
    names = "|".join(
        f'(== |\\[)"{name}"|\\b{machine.__name__}\\b' for name, machine in MACHINES.items()
    )
    assert not [p.name for p in modules(layer) if re.search(names, p.read_text(encoding="utf-8"))]


def test_there_is_no_circle_of_imports():
    paths = {".".join(["condbench", p.parent.name, p.stem]): p for p in PACKAGE.glob("*/*.py")}
    graph = {
        module: {
            m for name in imported(path) for m in (name, name.rpartition(".")[0]) if m in paths
        }
        for module, path in paths.items()
    }
    assert set(TopologicalSorter(graph).static_order()) == set(paths)


def test_panels_never_start_a_simulation():
    drawing = [
        path for path in modules("panels") if path.stem not in ("named", "figure", "summary")
    ]
    assert not [
        p.name
        for p in drawing
        if any(re.search(r"engine\.(traces|timeline)|builder", n) for n in imported(p))
    ]


def test_no_private_name_of_textual():
    private = re.compile(r"textual\S*\._|\._(driver|app|file|compositor|check_bindings)\b")
    assert not [p.name for p in modules("app") if private.search(p.read_text(encoding="utf-8"))]


def test_a_shared_setting_accepts_the_same_everywhere():
    def accepts(setting):
        return type(setting), setting.scope, getattr(setting, "within", None)

    for owner in OWNERS.values():
        assert all(
            accepts(each) == accepts(SETTINGS[name]) for name, each in owner.settings.items()
        )
