"""A city's places: looked up by name, as people type names, or listed by tag."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from riverwalk import limits
from riverwalk.arrays import Floats
from riverwalk.city.file import CityFile
from riverwalk.city.names import Matches, Names
from riverwalk.city.words import words_of
from riverwalk.errors import InputError, PlaceError
from riverwalk.geo import distances_m, wrapped
from riverwalk.text import printable, quoted

_SAME_PLACE_M = 300  # namesakes this close are one place: the two sides of a bus stop
_RIVAL_LOSS = 1.6  # a namesake that scores this much less is no rival: the bus stop named after a street
_NEAR_M = 5000  # how far "Main Street, Mosta" may be from Mosta
_MOST_WORDS = 16
_SUGGESTIONS = 5
_HOUSE_NUMBER = re.compile(r"^\d+ (?:(?:[a-h]|bis|ter) )?|(?: \d+)+(?: [a-z]| bis| ter)?$")


@dataclass(frozen=True)
class Place:
    """`name` is empty where the map gives none. `near` is a street or district that tells namesakes apart."""

    name: str
    kind: str
    lat: float
    lon: float
    near: str = ""
    tags: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "tags": dict(self.tags)}


class _Found(NamedTuple):
    index: int
    score: float
    exact: bool


class Places:
    def __init__(self, file: CityFile) -> None:
        self._file = file
        self._names = Names(file)

    def search(self, text: str, limit: int = 5) -> list[Place]:
        """The best matches first. The last word may be unfinished, and one letter may be wrong."""
        if isinstance(limit, bool) or not isinstance(limit, Integral) or limit < 0:
            raise InputError("limit must be a whole number, zero or more.")
        found = self._distinct(self._find(_checked(text), suggest=True))
        return [self._place(match.index) for match in islice(found, min(limit, len(self._latlon)))]

    def resolve(self, text: str) -> tuple[Place, str | None]:
        """The place that a name means and, unless that is beyond doubt, a sentence that says which was taken."""
        found = self._find(_checked(text), suggest=False)
        if (best := next(found, None)) is None:
            raise PlaceError(self._unknown(text))
        place = self._place(best.index)
        if not best.exact:
            return place, f"Took {quoted(text)} to mean {_described(place)}."
        rivals = [match.index for match in islice(found, 50) if match.exact and match.score > best.score - _RIVAL_LOSS]
        if (distances_m(self._latlon[rivals], self._latlon[best.index]) > 2 * _SAME_PLACE_M).any():
            advice = "For another, add a comma and a place near it."
            return place, f"Several places are called {quoted(text)}. Took {_described(place)}. {advice}"
        return place, None

    def with_tags(self, /, **wanted: object) -> list[Place]:
        """Points of interest with all these tags. A value may be a list of values, or True for any."""
        tests = {key: _values(key, value) for key, value in wanted.items()}
        indexes: Any = range(self._info["interests"])
        if tests:  # a scan of the stored JSON for one key spares decoding the rest
            key = re.escape(json.dumps(next(iter(tests))).encode() + b":")
            first = self._file.array("places.tags.first")[: len(indexes) + 1]
            offsets = [
                match.start() for match in re.finditer(key, self._file.array("places.tags.text").data[: first[-1]])
            ]
            indexes = np.unique(np.searchsorted(first, offsets, "right") - 1).tolist()
        tags = self._file.strings("places.tags")
        return [self._place(index) for index in indexes if _has(json.loads(tags[index]), tests)]

    def _find(self, text: str, *, suggest: bool) -> Iterator[_Found]:
        """Matches, best first, for the first reading of the text that has any."""
        for words, context, faithful in self._readings(text):
            any_found = False
            for typos in (0, 1):
                matches = self._names.matching(words, typos=typos, unfinished=suggest)
                for index, score, exact in self._ranked(matches, words, context, suggest):
                    any_found = True
                    yield _Found(index, score, exact and faithful and not typos)
                if any_found and not suggest:
                    break
            if any_found:
                return

    def _readings(self, text: str) -> Iterator[tuple[list[str], Floats | None, bool]]:
        """Ever looser readings: the words of the name, a point to be near, and whether nothing that matters is lost."""
        parts = [words for part in text.split(",") if (words := words_of(part))]
        words = [word for part in parts for word in part]
        if not 0 < len(words) <= 2 * _MOST_WORDS:
            return
        yield words, None, True
        if len(parts) > 1 and (parts[0][0].isdigit() and len(parts[0]) <= 2):  # "25, quai Branly"
            parts = [parts[0] + parts[1], *parts[2:]]
        name, context = parts[0], None
        if len(parts) > 1:
            context = self._point_of(parts[1])
            yield name, context, context is not None or self._postal_words.issuperset(parts[1])
        while len(name) > 2 and name[-1] in self._postal_words and not _is_house_number(name):
            name = name[:-1]
            yield name, context, False
        if (street := _HOUSE_NUMBER.sub("", " ".join(name), count=1).split()) != name:
            yield street, context, False

    def _point_of(self, words: list[str]) -> Floats | None:
        best = next(self._ranked(self._names.matching(words), words, None, False), None)
        return self._latlon[best.index] if best and best.exact else None

    def _ranked(self, matches: Matches, words: list[str], near: Floats | None, suggest: bool) -> Iterator[_Found]:
        place = matches.place
        kept = matches.enough | suggest
        if not any(map(str.isdigit, words)):
            house = place - self._info["interests"]
            kept &= (house < 0) | (house >= self._info["addresses"])
        score = self._file.array("places.rank")[place] - matches.loss
        if near is not None:
            score -= 2 * _RIVAL_LOSS * np.log2(1 + distances_m(self._latlon[place], near) / _NEAR_M * 10)
        order = np.flatnonzero(kept)
        for at in order[np.argsort(-score[order], kind="stable")]:
            yield _Found(int(place[at]), float(score[at]), bool(matches.exact[at]))

    def _distinct(self, found: Iterator[_Found]) -> Iterator[_Found]:
        seen: dict[tuple[int, int], list[int]] = {}
        for match in found:
            name, kind, _ = self._file.array("places.name_kind_near")[match.index].tolist()
            twins = seen.setdefault((name, kind), [])
            if not twins or distances_m(self._latlon[twins], self._latlon[match.index]).min() > _SAME_PLACE_M:
                twins.append(match.index)
                yield match

    def _unknown(self, text: str) -> str:
        names = [place.name for place in self.search(text, 4 * _SUGGESTIONS)]
        if words := words_of(text)[:_MOST_WORDS]:
            alike = self._ranked(self._names.resembling(words), words, None, True)
            names += [self._place(match.index).name for match in islice(alike, 40 * _SUGGESTIONS)]
        close = "; ".join(map(printable, list(dict.fromkeys(names))[:_SUGGESTIONS]))
        advice = f"Close matches: {close}." if close else "Check the spelling, or give its latitude,longitude."
        return f"No place here is called {quoted(text)}. {advice}"

    def _place(self, index: int) -> Place:
        texts = self._file.strings("places.texts")
        name, kind, near = (texts[text] for text in self._file.array("places.name_kind_near")[index].tolist())
        lat, lon = self._latlon[index]
        tags = json.loads(self._file.strings("places.tags")[index])
        return Place(name, kind, round(float(lat), 7), round(float(wrapped(lon)), 7), near, tags)

    @cached_property
    def _latlon(self) -> Floats:
        return self._file.array("places.latlon")

    @cached_property
    def _info(self) -> Any:
        return self._file.json("places.info")

    @cached_property
    def _postal_words(self) -> frozenset[str]:
        return frozenset([*self._info["postal_words"], *words_of(self._file.info.get("name", ""))])


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"A place's name must be text, not {type(text).__name__}.")
    limits.refuse_past(limits.MAX_NAME_CHARACTERS, len(text), "characters in a name")
    return text


def _is_house_number(words: list[str]) -> bool:
    """Whether the last word is the short number of "Via Dante 12" rather than a postcode."""
    return words[-1].isdigit() and len(words[-1]) < 4 and not words[0].isdigit()


def _described(place: Place) -> str:
    near = f" near {place.near}" if place.near else ""
    return printable(f"{place.name} ({place.kind}{near}, at {place.lat:.5f},{place.lon:.5f})")


def _values(key: str, wanted: object) -> frozenset[str] | None:
    """The values that a tag may have, or None for any."""
    if wanted is True:
        return None
    values = wanted if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
    if not all(isinstance(value, str | int) and not isinstance(value, bool) for value in values):
        raise InputError(f'The tag {quoted(key)} takes a value such as "school", a list of values, or True for any.')
    return frozenset(map(str, values))


def _has(tags: Mapping[str, str], tests: Mapping[str, frozenset[str] | None]) -> bool:
    return all(
        key in tags and (values is None or not values.isdisjoint([tags[key], *map(str.strip, tags[key].split(";"))]))
        for key, values in tests.items()
    )
