"""A lab bench for conditioning experiments.

>>> runs = condbench.run(condbench.load("kamin"), "rescorla-wagner", alpha={"A": 0.3})
>>> runs["Blocking group"].w["B"]
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from condbench.api.names import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that the command decides how NumPy is loaded."""
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module 'condbench' has no attribute {name!r}")
        return getattr(import_module("condbench.api.names"), name)

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
