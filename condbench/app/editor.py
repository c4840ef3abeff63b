"""Opens a file in the user's editor."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

_NOT_STARTED = (126, 127)  # the shell's statuses


def edit(path: Path) -> str:
    """As git does: the shell reads the variable, and the file's name is an argument of its own.

    Gives what went wrong, if anything did.
    """
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not (chosen := chosen or next(filter(shutil.which, ("editor", "nano", "vi")), "")):
        return "No editor was found. Name one in $VISUAL or $EDITOR."
    # Ctrl-C and Ctrl-\ are meant for the editor. The trap keeps its shell waiting for it too.
    command = ["sh", "-c", f'trap : INT QUIT; {chosen} "$@"', chosen, str(path.absolute())]
    handlers = {
        each: signal.signal(each, lambda *_: None) for each in (signal.SIGINT, signal.SIGQUIT)
    }
    try:
        status = subprocess.call(command)
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
    if status in _NOT_STARTED:
        return f"Cannot start {chosen}."
    return f"{chosen} ended with status {status}." if status else ""
