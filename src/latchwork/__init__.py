"""Hand-made rooms in, proven levels out.

recipe = latchwork.load("crypt")
level = recipe.generate(seed=7)
latchwork.save(level, "crypt.png")
"""

from importlib import import_module
from typing import TYPE_CHECKING

from latchwork.release import RELEASE

if TYPE_CHECKING:
    from latchwork.api import *  # noqa: F403
else:
    # Games pay for our import time, so nothing is imported until a name is used.
    def __getattr__(name: str) -> object:
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module 'latchwork' has no attribute {name!r}")
        api = import_module("latchwork.api")
        globals().update({public: getattr(api, public) for public in ("__all__", *api.__all__)})
        if name not in globals():
            raise AttributeError(f"module 'latchwork' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]


__version__ = RELEASE
