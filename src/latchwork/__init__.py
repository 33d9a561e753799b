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
    from latchwork.survey.pack import make_pack as make_pack
    from latchwork.survey.run import find_seeds as find_seeds
    from latchwork.survey.run import run_survey as run_survey
else:
    # These bring in workers and a database, which a game has no use for.
    _FOR_MANY_SEEDS = {"find_seeds": "run", "make_pack": "pack", "run_survey": "run"}

    # Games pay for our import time, so nothing is imported until a name is used.
    def __getattr__(name: str) -> object:
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module 'latchwork' has no attribute {name!r}")
        if name in _FOR_MANY_SEEDS:
            return getattr(import_module(f"latchwork.survey.{_FOR_MANY_SEEDS[name]}"), name)
        api = import_module("latchwork.api")
        globals().update({public: getattr(api, public) for public in ("__all__", *api.__all__)})
        if name not in globals():
            raise AttributeError(f"module 'latchwork' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), *_FOR_MANY_SEEDS, "__version__"]


__version__ = RELEASE
