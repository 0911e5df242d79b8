"""OpenStreetMap in, the sections of a city file out."""

from collections.abc import Callable

# Raise this whenever the same source would now give a different city. Older files are then rebuilt as they are opened.
RULES_VERSION = 2

Progress = Callable[[str, float], None]  # told what is being done, and the share of the work that is done
