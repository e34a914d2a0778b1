"""What is peculiar to each learning platform. A file here that defines `PLATFORM` is all that a new one needs."""

from importlib import import_module
from pkgutil import iter_modules

from grader.platforms.base import Platform

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
PLATFORMS: dict[str, Platform] = {m.PLATFORM.name: m.PLATFORM for m in _MODULES if hasattr(m, "PLATFORM")}
INDEX_FILES = {name for platform in PLATFORMS.values() for name in platform.index_files}
WITH_GRADEBOOK = [name for name, platform in PLATFORMS.items() if platform.score_heading]
