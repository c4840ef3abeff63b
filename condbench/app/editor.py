"""The user's editor, on any system."""

import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from condbench.design.errors import InputError

_USUAL_EDITORS = ("editor", "nano", "vi", "notepad")
_NAME_AN_EDITOR = "Name an editor in $VISUAL or $EDITOR."


def run_editor(path: Path) -> None:
    """Open a file in the user's editor, and wait for it. No shell sees the file's name."""
    name, *arguments = _editor_command()
    if not (program := shutil.which(name)):
        raise InputError(f"Cannot start {name}", mend=_NAME_AN_EDITOR)
    file = str(path.absolute())
    # Windows runs a script, such as VS Code's, through its shell after all.
    if program.lower().endswith((".cmd", ".bat")) and set(file) & set("&^%!"):
        raise InputError(f"{name} would take part of this path for a command", mend="Rename it.")
    # Ctrl-C and its like are meant for the editor.
    interrupts = (each for each in signal.Signals if each.name in ("SIGINT", "SIGQUIT", "SIGBREAK"))
    handlers = {each: signal.signal(each, lambda *_: None) for each in interrupts}
    try:
        status = subprocess.call([program, *arguments, file])
    except OSError as error:
        raise InputError(f"Cannot start {name}: {error.strerror}", mend=_NAME_AN_EDITOR) from None
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
    if status:
        raise InputError(f"{name} ended with status {status}")


def _editor_command() -> list[str]:
    """Return the editor's name or path, and then its arguments."""
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not (chosen := chosen or next(filter(shutil.which, _USUAL_EDITORS), "")):
        raise InputError("No editor was found", mend=_NAME_AN_EDITOR)
    if shutil.which(chosen):  # perhaps a path with spaces
        return [chosen]
    try:
        words = shlex.split(chosen.replace(os.sep, "/"))
    except ValueError:
        raise InputError(f"{chosen} has an open quote", mend=_NAME_AN_EDITOR) from None
    return [os.path.expanduser(os.path.expandvars(word)) for word in words]  # noqa: PTH111
