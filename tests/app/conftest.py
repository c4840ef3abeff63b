import pytest


@pytest.fixture(autouse=True)
def no_link_to_wait_for(monkeypatch):
    """Frames follow one another at once here. The tests in a real terminal keep their spacing."""
    monkeypatch.setattr("condbench.app.dashboard._LONGEST_WAIT", 0)


@pytest.fixture
def few_tables(monkeypatch):
    """For a test that opens the scoreboard, but looks at no bundled table on it."""
    monkeypatch.setattr(
        "condbench.formats.paths.sections", lambda: [{"One": ["kamin"]}, {"Two": ["wagner-1967"]}]
    )
