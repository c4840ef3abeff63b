"""`rows` and `new`: tables as text."""

import shlex
from argparse import Namespace
from pathlib import Path

from condbench.cli import streams
from condbench.cli.tables import table_of, text_of
from condbench.design.text import harmless
from condbench.panels.glyphs import ascii_only
from condbench.reader import files
from condbench.reader.writer import as_rows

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
    streams.write([as_rows(table_of(args.table, args), "." if ascii_only.get() else "·")])


def new_command(args: Namespace) -> None:
    text = text_of(args.source)[0] if args.source else STARTER
    if args.file == files.STANDARD_INPUT:
        streams.write([text])
    else:
        files.write_new(Path(args.file), [text])
        print(harmless(f"Open it with: condbench {shlex.quote(args.file)}"))
