"""Whole screens in colour, as Textual draws them."""

import pytest

import condbench

TOUR = {"rescorla": 20, "kamin": 9, "pavlov": 21}


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])
@pytest.mark.parametrize("table", TOUR)
def test_in_colour(snap_compare, table, size):
    assert snap_compare(condbench.bench(table, column=TOUR[table]), terminal_size=size)


@pytest.mark.parametrize("key", ["s", "o", "x", "ctrl+n", "question_mark"])
def test_a_prompt_or_a_page(snap_compare, key):
    assert snap_compare(condbench.bench("kamin"), press=[key], terminal_size=(80, 24))
