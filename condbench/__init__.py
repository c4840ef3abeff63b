"""A lab bench for conditioning experiments.

>>> runs = condbench.run(condbench.load("kamin"), "rescorla-wagner", alpha={"A": 0.3})
>>> runs["Blocking group"].w["B"]
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.1"

if TYPE_CHECKING:
    from condbench.api.fitting import *  # noqa: F403
    from condbench.api.names import *  # noqa: F403
    from condbench.api.screen import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Each part is imported on first use, so that a program waits only for what it calls."""
        parts = (import_module(f"condbench.api.{part}") for part in ("names", "screen", "fitting"))
        if name == "__all__":
            return [each for part in parts for each in part.__all__]
        for part in () if name.startswith("_") else parts:
            if name in part.__all__:
                return getattr(part, name)
        raise AttributeError(f"module 'condbench' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
