"""The shape of the code."""

import ast
import re
from pathlib import Path

import pytest

from condbench.machines import MACHINES, OWNERS, SETTINGS

PACKAGE = Path(__file__).resolve().parents[1] / "condbench"
LAYERS = ("design", "machines", "reader", "engine", "results", "api", "panels", "app", "cli")


def modules(layer):
    return [*(PACKAGE / layer).glob("*.py"), *PACKAGE.glob(f"{layer}.py")]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/*.py")} == set(LAYERS) - {"api"}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_go_one_way(layer):
    names = [name.split(".") for path in modules(layer) for name in imported(path)]
    used = {name[1] for name in names if name[0] == "condbench"}
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])
    assert layer == "app" or "textual" not in {name[0] for name in names}


@pytest.mark.parametrize("layer", ["panels", "app", "results"])
def test_nothing_downstream_names_a_machine(layer):
    names = "|".join(f'"{name}"|{machine.__name__}\\b' for name, machine in MACHINES.items())
    assert not [p.name for p in modules(layer) if re.search(names, p.read_text(encoding="utf-8"))]


def test_a_shared_setting_accepts_the_same_everywhere():
    def accepts(setting):
        return type(setting), setting.scope, getattr(setting, "within", None)

    for owner in OWNERS.values():
        assert all(
            accepts(each) == accepts(SETTINGS[name]) for name, each in owner.settings.items()
        )
