"""Gathers a city's source from what the user names: map files, graphs or a place, with heights and moods."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from riverwalk.ingest import Progress
from riverwalk.ingest.reading import read_extract
from riverwalk.ingest.reading.cut import Box
from riverwalk.ingest.source import Source


def gather(
    sources: Sequence[Any], *, bbox: Any, elevation: Sequence[Path], moods: Sequence[Path], progress: Progress
) -> Source:
    box = None if bbox is None else Box.parse(bbox)
    options = {"files": [Path(each).name for each in sources if isinstance(each, str | os.PathLike)], "bbox": box}
    dropped: Counter[str] = Counter()
    extract = read_extract(sources, bbox=box, dropped=dropped, progress=lambda share: progress("Reading", share))
    return Source(extract, options=options, dropped=dict(+dropped))
