"""Finds a table by its path or bundled name, reads its text, and writes new files whole."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.text import nearest
from condbench.reader.lines import not_utf8

STANDARD_INPUT = "-"
SAMPLE_LOG = "simulated-ratings"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
_OTHER_DOCUMENTS = (".doc", ".docx", ".odt", ".zip")  # which start in the same way

Section = dict[str, dict[str, Path]]  # tables that are totalled together: by theme, then by name

# A wheel carries the tables inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = _PACKAGE / "tables" if (_PACKAGE / "tables").is_dir() else _PACKAGE.parent / "tables"


def bundled_sections() -> list[Section]:
    """The bundled tables as a scoreboard lists them, the paper's three first."""
    return [
        {theme: {name: bundled_path(name) for name in names} for theme, names in section.items()}
        for section in sections()
    ]


def sections() -> list[dict[str, list[str]]]:
    """The bundled tables' names by theme, the paper's three first. Each section has its total."""
    import tomllib  # opening one table does not pay for the import

    return list(tomllib.loads((BUNDLED / "themes.toml").read_text(encoding="utf-8")).values())


def themes() -> dict[str, list[str]]:
    return {theme: names for section in sections() for theme, names in section.items()}


def bundled_names() -> list[str]:
    return [name for names in themes().values() for name in names]


def locate(table: str | os.PathLike[str]) -> Path:
    """A file of the user's wins over a bundled table of the same name."""
    if not isinstance(table, str | os.PathLike):
        raise InputError(f"a table is given by its path or name, not by {type(table).__name__}")
    name = os.fspath(table)
    mine = os.path.exists(name) and not os.path.isdir(name)  # noqa: PTH110, PTH112 (never raise)
    files = {f"{name.lower()}.txt", f"{name.lower()}.csv"} & {*os.listdir(BUNDLED)}  # noqa: PTH208
    return BUNDLED / files.pop() if files and not mine else Path(name)


def typed(text: str, bundled: bool = True) -> Path:
    """A path as it is typed where no shell reads it."""
    name = os.path.expanduser(text)  # noqa: PTH111 (never raises)
    return locate(name) if bundled else Path(name)


def in_this_folder(suffix: str) -> list[Path]:
    return sorted(filter(os.path.isfile, Path().glob(f"*.{suffix}")))


def bundled_path(name: str) -> Path:
    return BUNDLED / f"{name}.txt"


def is_bundled(path: Path) -> bool:
    """Whether this is the bundled table itself, which is shown by name and never edited."""
    return path.parent == BUNDLED


def shown_as(path: Path) -> str:
    return path.stem if is_bundled(path) else str(path)


def read_text(path: Path | None) -> tuple[str, str]:
    """The text of a file or of standard input, and the name that errors give it."""
    place = Place(shown_as(path) if path else "<stdin>")
    try:
        with path.open("rb") if path else sys.stdin.buffer as stream:
            data = stream.read(limits.BYTES.most + 1)
    except FileNotFoundError:
        raise InputError("no such file or bundled table", place, _other_name(place.file)) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read this: {_cause_of(error)}", place) from None
    if data.startswith(_WORKBOOK_STARTS) and not place.file.lower().endswith(_OTHER_DOCUMENTS):
        raise InputError("this is a workbook", place, "Save its sheet as CSV, in UTF-8.")
    limits.BYTES.check(len(data), place)
    try:
        return data.decode("utf-8-sig"), place.file
    except UnicodeDecodeError as error:
        lines = (error.object[: error.start] + b"?").splitlines()
        place = Place(place.file, len(lines), len(lines[-1].decode()))
        raise not_utf8(place) from None


def write_new(path: Path, pieces: Iterable[bytes], over: bool = False) -> None:
    """Write beside the place, and then move there whole. A file is replaced only with `over`."""
    try:
        if os.path.lexists(path) and not over:
            raise FileExistsError
        place = Path(os.path.realpath(path))  # a link is kept, and its file is replaced
        if place.exists() and not place.is_file():
            raise ValueError("it is not a file")
        pieces = iter(pieces)
        first = next(pieces, b"")  # often all of the work, during which a kill leaves nothing
        draft = place.with_name(f".condbench-{os.urandom(6).hex()}.part")
        try:
            with draft.open("xb") as stream:
                stream.write(first)
                stream.writelines(pieces)
                stream.flush()
                os.fsync(stream.fileno())
            (_replace if over else _move_if_free)(draft, place)
        finally:
            draft.unlink(missing_ok=True)
    except InputError:
        raise
    except FileExistsError:
        raise InputError(f"{path} is already there, and is left as it is") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write {path}: {_cause_of(error)}") from None


def _replace(draft: Path, place: Path) -> None:
    if place.exists():
        draft.chmod(place.stat().st_mode)
    draft.replace(place)


def _move_if_free(draft: Path, place: Path) -> None:
    """A rename would replace a file that has come in the meantime. A link fails instead."""
    try:
        os.link(draft, place)
    except FileExistsError:
        raise
    except OSError:  # a memory stick or a network drive may have no links
        place.touch(exist_ok=False)
        draft.replace(place)


def _cause_of(error: Exception) -> str:
    return (error.strerror if isinstance(error, OSError) and error.strerror else str(error)).lower()


def free_path(stem: str, suffix: str) -> Path:
    """A name in the current folder that no file has."""
    number, path = 1, Path(stem + suffix)
    while os.path.lexists(path):
        number += 1
        path = Path(f"{stem}-{number}{suffix}")
    return path


def _other_name(name: str) -> str:
    known = [*bundled_names(), SAMPLE_LOG, *(path.name for path in in_this_folder("txt"))]
    guess = f"{name}.txt" if f"{name}.txt" in known else nearest(name.removesuffix(".txt"), known)
    return f"Did you mean {guess}?" if guess else "condbench list names the bundled tables."
