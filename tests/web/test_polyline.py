import contextlib

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from routingpy.utils import decode_polyline5, decode_polyline6
from shapely import LineString

from riverwalk import RiverwalkError
from riverwalk.web.osrm import polyline
from riverwalk.web.osrm.lines import simplified
from tests.web.running import END, ENDS, START

LINES = st.lists(st.tuples(st.floats(-90, 90), st.floats(-180, 180)), min_size=1)
OPTIONS = ["steps", "annotations", "radiuses", "bearings", "waypoints", "sources", "alternatives", "number", "hints"]


def test_the_example_in_the_format_s_description():
    points, text = [(38.5, -120.2), (40.7, -120.95), (43.252, -126.453)], "_p~iF~ps|U_ulLnnqC_mqNvxq`@"
    assert (polyline.encode(np.array(points)), polyline.decode(text)) == (text, points)


@given(LINES)
def test_we_and_another_library_read_what_we_write(points):
    for precision, theirs in ((5, decode_polyline5), (6, decode_polyline6)):
        text = polyline.encode(np.array(points), precision)
        for decoded in (polyline.decode(text, precision), theirs(text, order="latlng")):
            np.testing.assert_allclose(decoded, points, rtol=0, atol=0.51 * 10**-precision)


@given(st.text() | st.text(st.characters(min_codepoint=63, max_codepoint=126)))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(RiverwalkError):
        assert np.isfinite(polyline.decode(text)).all()


@given(
    service=st.sampled_from(["route", "table", "nearest"]),
    coordinates=st.just(ENDS) | st.text().map("polyline({})".format) | st.text("0123456789.,;-e"),
    options=st.dictionaries(
        st.sampled_from(OPTIONS), st.text("019;,.-e") | st.sampled_from(["true", "all"]), max_size=2
    ),
)
def test_no_url_gets_a_5xx(app, service, coordinates, options):
    environ = {"PATH_INFO": f"/{service}/v1/foot/{coordinates}".encode().decode("latin-1")}
    reply = app.test_client().get("/", query_string=options, environ_overrides=environ)
    assert reply.status_code == (200 if reply.json["code"] == "Ok" else 400)


def test_an_overview_has_fewer_points_and_keeps_the_shape(monaco):
    line = monaco.route(START, END, via=[(43.742, 7.43)]).coordinates.copy()
    overview = simplified(line)
    assert len(overview) < len(line) / 2
    assert (overview[[0, -1]] == line[[0, -1]]).all()
    assert LineString(overview).hausdorff_distance(LineString(line)) < 2e-5
