"""Opens a file in the user's editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path


def edit(path: Path) -> str:
    """Wait for the editor. Gives what went wrong, if anything did."""
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    chosen = chosen or next(filter(shutil.which, ("editor", "nano", "vi", "notepad")), "")
    if not chosen:
        return "No editor was found. Name one in $VISUAL or $EDITOR."
    try:
        # No shell, and an absolute path, so that no file's name is taken for a command or option.
        status = subprocess.call([*shlex.split(chosen, posix=os.name == "posix"), path.absolute()])
    except (OSError, ValueError) as error:
        return f"Cannot start {chosen}: {getattr(error, 'strerror', None) or error}."
    return f"{chosen} ended with status {status}." if status else ""
