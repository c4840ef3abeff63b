"""Loads a user's rule from its file, and shows any error in it at its own line."""

import os
import runpy
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

from condbench.design.errors import InputError, Place
from condbench.design.text import listed
from condbench.engine.contract import ContractError, check_contract
from condbench.machines.machine import Machine

_METHODS = ("blank", "step", "reach", "predict", "credit", "trace", "total_rate")
_ARRAYS = "A rule works on many runs at once, so choose with np.where and not with if."


def load_rule(path: Path) -> type[Machine]:
    """The one machine that a file of Python defines."""
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise InputError("no such file", Place(str(path)))
    with _blaming(path):
        names = runpy.run_path(str(path), run_name="__rule__")
    rules = [
        each for each in names.values() if isinstance(each, type) and issubclass(each, Machine)
    ]
    own = [rule for rule in dict.fromkeys(rules) if rule.__module__ == "__rule__"]
    if len(own := [rule for rule in own if not rule.__subclasses__()]) != 1:
        has = listed([rule.__name__ for rule in own]) or "none"
        mend = "The manual's page on writing a rule has a whole example."
        raise InputError(
            f"a rule's file defines one Machine, and this has {has}", Place(str(path)), mend
        )
    rule = own[0]
    for name in _METHODS:
        if (method := getattr(rule, name)) is not getattr(Machine, name):
            setattr(rule, name, _guarded(method, path))
    with _blaming(path):
        check_contract(rule)
    return rule


def checked_rule(rule: object) -> type[Machine]:
    """A class that the caller has given, once it is seen to keep the contract."""
    if not (isinstance(rule, type) and issubclass(rule, Machine)):
        raise InputError("a machine is a name, a .py file, or a subclass of condbench.Machine")
    check_contract(rule)
    return rule


def _guarded(method: Callable[..., Any], path: Path) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except InputError:
            raise
        except Exception as error:
            raise _at_its_line(error, path) from error

    return guarded


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except ContractError as error:
        cause, _, mend, _ = error.problems[0]
        method = next((name for name in _METHODS if f"'s {name} " in cause), "")
        raise ContractError(cause, _line_with(path, f"def {method}(", "class "), mend) from error
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise _at_its_line(error, path) from error


def _at_its_line(error: BaseException, path: Path) -> InputError:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    line, column = (frames[-1].lineno, (frames[-1].colno or 0) + 1) if frames else (1, 1)
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == str(path):
        line, column, cause = error.lineno, error.offset or 1, f"SyntaxError: {error.msg}"
    mend = _ARRAYS if "truth value" in cause or "Python scalars" in cause else ""
    mend = "Make a new array; this one is read-only." if "read-only" in cause else mend
    text = next(iter(_lines(path)[(line or 1) - 1 :]), "")
    return InputError(cause, Place(str(path), line or 1, max(column, 1), text), mend)


def _line_with(path: Path, *starts: str) -> Place:
    lines = list(enumerate(_lines(path), 1))
    found = (Place(str(path), n, 1, t).of(s) for s in starts for n, t in lines if s in t)
    return next(found, Place(str(path)))


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return []
