"""The `condbench` command. Exit status: 0, 1 for a claim that fails, 2 for bad input."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from condbench.cli.streams import complain, open_closed_streams, showing_progress
from condbench.design.errors import InputError
from condbench.panels.terminal import ascii_only, needs_ascii


def start() -> NoReturn:
    # Our matrices are tiny, and NumPy's threads would only spin on every core of a shared server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What is imported lives for good, and collecting among it costs a tenth of a short command.
    gc.disable()
    try:
        import_module("condbench.cli.arguments")
    except KeyboardInterrupt:
        sys.exit(130)
    gc.freeze()
    gc.enable()
    sys.exit(main())


def main(argv: Sequence[str] | None = None) -> int:
    from condbench.cli.arguments import parse_arguments  # it loads NumPy, which `start` sees to

    open_closed_streams()
    try:
        command, args = parse_arguments(sys.argv[1:] if argv is None else argv)
        ascii_only.set(args.ascii or needs_ascii(sys.stdout))
        if isinstance(sys.stdout, io.TextIOWrapper):  # tables and exports are always UTF-8
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        with showing_progress():
            status = command.run(args) or 0
    except InputError as error:
        complain(str(error) if error.place else f"condbench: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        complain("condbench: out of memory; ask for fewer columns, orders or values")
        return 2
    except OSError as error:
        complain(f"condbench: {str(error.strerror).lower()}")
        return 2
    return status
