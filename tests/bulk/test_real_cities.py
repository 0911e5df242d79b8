"""Tables in real cities, cell by cell against `route`."""

import numpy as np
import pytest

from tests.bulk.expected import awkward_points, by_route

OPTIONS = [{}, {"step_free": True}, {"ferries": True, "speed_kmh": 3}, {"at": "2026-06-10T03:00"}, {"max_minutes": 9}]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("name", ["monaco", "hilly_monaco", "paris"])
def test_every_cell_equals_route(request, name, options):
    city = request.getfixturevalue(name)
    points = awkward_points(city, 48, step_free="step_free" in options)
    length_m, duration_s = by_route(city, points, points, **options)
    assert np.isfinite(length_m).mean() > 0.02
    for rows, columns in ((slice(None), slice(None)), (slice(9), slice(None)), (slice(None), slice(9, 10))):
        found = city.matrix(points[rows], points[columns], **options)
        np.testing.assert_allclose(found.length_m, length_m[rows, columns], rtol=0, atol=1e-6)
        np.testing.assert_allclose(found.duration_s, duration_s[rows, columns], rtol=0, atol=1e-6)


@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("options", OPTIONS[:2], ids=str)
@pytest.mark.parametrize("name", ["monaco", "paris"])
def test_nearest_equals_the_least_of_the_matrix(request, name, options, k):
    city = request.getfixturevalue(name)
    points = awkward_points(city, 1_600, **options)
    origins, destinations = points, points[::27]
    found, whole = city.nearest(origins, destinations, k, **options), city.matrix(origins, destinations, **options)
    np.testing.assert_allclose(found.length_m, np.sort(whole.length_m, axis=1)[:, :k], rtol=0, atol=1e-6)
    durations = np.where(found.index < 0, np.nan, np.take_along_axis(whole.duration_s, found.index, axis=1))
    np.testing.assert_allclose(found.duration_s, durations, rtol=0, atol=1e-6)
