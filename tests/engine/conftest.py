import pytest


@pytest.fixture(autouse=True)
def short_runs_are_shot(monkeypatch):
    """Shooting is tried here on runs that are too short to gain by it, which are quick to test."""
    monkeypatch.setattr("condbench.engine.timeline._LONG", 1_000)
