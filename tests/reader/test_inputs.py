"""Files as people save them: each gives the figures of its clean twin, or an error at its line."""

import tomllib
from pathlib import Path

import pytest

INPUTS = Path(__file__).parent / "inputs"
CASES = tomllib.loads((INPUTS / "lines.toml").read_text(encoding="utf-8"))
REFUSED = {
    "short-row": (4, "B is 1 mark short in stage 1"),
    "letter-l": (3, "the letter l is no mark"),
    "typo-in-first-row": (2, "the letter I is no mark"),
    "probe-in-a-cue": (4, "? belongs in the F row"),
    "no-f-row": (5, "The reinforcer is written F"),
    "row-twice": (4, "A is given twice"),
    "misspelt-setting": (1, "Did you mean alpha?"),
    "rate-out-of-range": (1, "between 0 and 1"),
    "unknown-channel": (1, "no channel Q"),
    "claim-unknown-group": (6, "no group Control; the only group is Blocking group"),
    "trial-without-sign": (1, "a trial ends in +, - or ?"),
    "too-long": (1, "1,000,000 columns"),
    "empty": (1, "A table is rows of marks"),
    "windows-ansi": (3, "Save the file as plain text, in UTF-8"),
}


def figures(cli, path, fields=(0, 1, 3, 4, 6, 7, 8)):
    status, out, err = cli("run", path, "--format", "csv")
    assert status == 0, err
    return [[row.split(",")[at] for at in fields] for row in out.splitlines()]


@pytest.mark.parametrize("name", CASES)
def test_lines(cli, write, name):
    case, path = CASES[name], write(CASES[name]["text"])
    if "refused" in case:
        status, _, err = cli("run", path)
        assert status == 2
        assert err.startswith(f"table.txt:{case['refused']}:")
    else:
        assert figures(cli, path) == figures(cli, write(case["same"], "clean.txt"))


@pytest.mark.parametrize("path", sorted(INPUTS.glob("same/*")), ids=lambda path: path.stem)
def test_same(cli, path):
    fields = (3, 4, 6, 7, 8)
    assert figures(cli, path, fields) == figures(cli, INPUTS / "same" / "clean.txt", fields)


@pytest.mark.parametrize("path", sorted(INPUTS.glob("refused/*")), ids=lambda path: path.stem)
def test_refused(cli, path):
    (status, _, err), (line, cause) = cli("run", path), REFUSED[path.stem]
    assert status == 2
    assert err.startswith(f"{path}:{line}:")
    assert cause in err
