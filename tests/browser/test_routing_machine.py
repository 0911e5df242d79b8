"""Leaflet Routing Machine, unchanged, on a page of another origin than the server's."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect
from xstatic.pkg import leaflet

from tests.browser.harness import assert_accessible, node_module

START, VIA, END = (43.7311, 7.4197), (43.735, 7.421), (43.7394, 7.4281)
SHOW = """([serviceUrl, waypoints]) => {
    const map = L.map("map").setView(waypoints[0], 15);
    window.control = L.Routing.control({
        router: L.Routing.osrmv1({serviceUrl, profile: "riverside"}), showAlternatives: true, createMarker: () => null,
    }).addTo(map);
    window.plan = (points) => new Promise((resolve, reject) => {
        control.once("routesfound", (event) => resolve(event.routes));
        control.once("routingerror", (event) => reject(event.error.message));
        control.setWaypoints(points);
    });
    return plan(waypoints);
}"""


@pytest.fixture
def their_site(tmp_path):
    (tmp_path / "index.html").write_text('<link rel="icon" href="data:,"><div id="map" style="height: 600px"></div>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}/"
        site.shutdown()


def test_it_draws_our_walks_and_lists_their_directions(page, watch, server, their_site, monaco):
    watch.allow(their_site)
    page.goto(their_site)
    page.add_script_tag(path=Path(leaflet.BASE_DIR) / "leaflet.js")
    page.add_script_tag(path=node_module("leaflet-routing-machine/dist/leaflet-routing-machine.js"))

    routes = page.evaluate(SHOW, [f"{server}/route/v1", [START, END]])
    walks = monaco.alternatives(START, END, mood="riverside", count=2)
    assert [route["summary"]["totalDistance"] for route in routes] == [round(walk.length_m, 1) for walk in walks]
    assert len(routes[0]["instructions"]) == len(walks[0].steps)
    assert list(routes[0]["coordinates"][-1].values()) == pytest.approx(walks[0].coordinates[-1].tolist(), abs=1e-5)
    expect(page.locator(".leaflet-routing-alt").first).to_contain_text("You have arrived at your destination")
    assert page.locator(".leaflet-overlay-pane path").count()

    (route,) = page.evaluate("(points) => plan(points)", [START, VIA, END])  # now it sends our hints back
    assert len(route["waypointIndices"]) == 3
    assert all(step["text"] and "undefined" not in step["text"] for step in route["instructions"])


def test_the_reference_page_is_accessible_and_its_forms_work(page):
    page.goto("/api")
    assert_accessible(page)
    page.get_by_role("button", name="Try loop").click()
    expect(page.locator("body")).to_contain_text("length_m")
    assert "/api/v1/loop" in page.url
