"""`rows`, `new` and `plot`: tables as text, and traces as figures."""

import shlex
from argparse import Namespace
from pathlib import Path

from condbench.cli import streams
from condbench.cli.tables import options_of, path_of, table_to_run
from condbench.design.errors import InputError
from condbench.design.text import harmless
from condbench.formats import paths
from condbench.formats.checks import check_design
from condbench.formats.detect import is_a_peers
from condbench.formats.opening import open_table, opened
from condbench.formats.writer import as_rows, as_trial_lists
from condbench.panels.glyphs import ascii_only

STARTER = """\
Say here what the experiment is. The bench shows this text.

# A line that starts with # is a comment. Keep the bench open beside your
# editor: it follows every save, and points to any mistake.

# Settings are name: value. condbench list --settings names them all.
machine: rescorla-wagner
alpha: 0.2
stages: training, test

# A group is a title, then a row for each channel. A column is one moment.
# 1 is active and a full stop is inactive. Spaces split the stages.
# X is the context and F the reinforcer; ? in F's row asks without teaching.
Paired
X 111111111111 1
A 1.1.1.1.1.1. 1
F 1.1.1.1.1.1. ?

# Or a group is one line: its name, then its stages, split by bars.
# 6XA- is six trials of X and A with no F, + is with F, and ? is a probe.
# mix/ spreads the parts of a stage evenly, and rand/ shuffles them.
Unpaired | mix/6XA-/6X+ | XA?

# A note shows while the cursor is in its stage.
note training: Both groups meet A and F. Only one meets them together.

# A claim says what animals do. Press tab for the verdict, and b to try
# every machine.
expect: A in Paired > A in Unpaired
"""


def rows_command(args: Namespace) -> None:
    check_design(table := open_table(path_of(args.table), options_of(args)))
    streams.write([as_rows(table, "." if ascii_only.get() else "·")])


def new_command(args: Namespace) -> None:
    text, file = paths.read_text(path_of(args.source)) if args.source else (STARTER, "")
    if is_a_peers(text, file):
        text = as_trial_lists(opened(text, file, options_of(args)))
    elif args.set:
        raise InputError("--set goes with a file of PALMS's or calmr's; any other is copied")
    if args.file == paths.STANDARD_INPUT:
        streams.write([text])
    else:
        paths.write_new(Path(args.file), [text.encode()])
        streams.write([harmless(f"Open it with: condbench {shlex.quote(args.file)}"), "\n"])


def plot_command(args: Namespace) -> None:
    from condbench.panels.figure import figure_file
    from condbench.panels.named import view_of

    table, path = table_to_run(args.table, options_of(args)), Path(args.output)
    view = view_of(table, args.group, 1, args.unit)
    groups = [view.group] if args.group and view.group else table.group_names
    names = args.plots.replace(",", " ").split()
    paths.write_new(path, figure_file(table, view, groups, names, path.suffix), args.force)
