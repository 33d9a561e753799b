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
    from latchwork.checking import Report as Report
    from latchwork.checking import check as check
    from latchwork.survey.pack import make_pack as make_pack
    from latchwork.survey.run import find_seeds as find_seeds
    from latchwork.survey.run import run_survey as run_survey
else:
    _TOOLS = {
        "Report": "checking",
        "check": "checking",
        "find_seeds": "survey.run",
        "make_pack": "survey.pack",
        "run_survey": "survey.run",
    }

    # Games pay for our import time, so nothing is imported until a name is used.
    def __getattr__(name: str) -> object:
        if name == "__all__":
            return [*import_module("latchwork.api").__all__, *_TOOLS]
        if name.startswith("_") or name not in __getattr__("__all__"):
            raise AttributeError(f"module 'latchwork' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"latchwork.{_TOOLS.get(name, 'api')}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]


__version__ = RELEASE
