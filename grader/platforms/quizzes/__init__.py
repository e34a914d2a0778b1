"""The quiz files that platforms import. A file here that defines `FORMAT` is all that a new one needs."""

from pkgutil import iter_modules

# Only the names, since a format needs NumPy and `--help` must be quick.
NAMES = sorted(module.name for module in iter_modules(__path__) if module.name != "base")
