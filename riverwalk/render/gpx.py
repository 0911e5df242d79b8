"""A walk as GPX 1.1: a waypoint for each stop, and one track."""

from html import escape

from riverwalk.render.text import summary, title
from riverwalk.text import printable
from riverwalk.walks.walk import Walk

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="Riverwalk" xmlns="http://www.topografix.com/GPX/1/1" \
xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" \
xsi:schemaLocation="http://www.topografix.com/GPX/1/1 http://www.topografix.com/GPX/1/1/gpx.xsd">"""
_CREDIT = (
    '<copyright author="OpenStreetMap contributors">'
    "<license>https://www.openstreetmap.org/copyright</license></copyright>"
)


def walk_gpx(walk: Walk) -> str:
    """The track's description holds the directions. A GPX route would be drawn as a second, cruder walk."""
    heights = (
        [""] * len(walk.coordinates) if walk.heights_m is None else [f"<ele>{m:.1f}</ele>" for m in walk.heights_m]
    )
    positions = [_position(lat, lon) for lat, lon in walk.coordinates.tolist()]
    at_stops = [0, *(step.start_index for step in walk.steps if step.kind == "arrive")]
    roles = ["Start", *(f"Stop {number}" for number in range(1, len(walk.stops) - 1)), "End"]
    name, directions = _text(title(walk)), "\n".join(_text(step.instruction) for step in walk.steps)
    lines = [
        _OPENING,
        f"  <metadata><name>{name}</name><desc>{_text(summary(walk))}</desc>{_CREDIT}</metadata>",
        *(
            f"  <wpt {positions[at]}>{heights[at]}<name>{_text(stop.name) or role}</name><desc>{role}</desc></wpt>"
            for stop, role, at in zip(walk.stops, roles, at_stops, strict=True)
        ),
        "  <trk>",
        f"    <name>{name}</name>",
        f"    <desc>{directions}</desc>",
        "    <type>walking</type>",
        "    <trkseg>",
        *(f"      <trkpt {position}>{height}</trkpt>" for position, height in zip(positions, heights, strict=True)),
        "    </trkseg>",
        "  </trk>",
        "</gpx>\n",
    ]
    return "\n".join(lines)


def _position(lat: float, lon: float) -> str:
    return f'lat="{lat:.7f}" lon="{-180 if round(lon, 7) == 180 else lon:.7f}"'  # GPX's longitudes stop short of 180


def _text(text: str) -> str:
    return escape(printable(text), quote=False)
