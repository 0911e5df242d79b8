import pytest
from playwright.sync_api import expect

from tests.browser.harness import PHONE
from tests.browser.lab import LabPage, touch


@pytest.fixture
def lab(page):
    return LabPage(page)


def table(lab):
    lab.settle()
    return [" ".join(row.split()) for row in lab.page.locator("#table tbody tr").all_inner_texts()]


def test_it_opens_on_five_nodes_with_weights_that_change_a_priority(lab):
    page = lab.page
    expect(page.locator("#edges label")).to_have_text(["A–B", "A–C", "A–D", "B–D", "C–D", "C–E", "D–E"])
    assert table(lab) == [f"{name} no ∞ –" for name in "ABCDE"]
    for _ in range(6):
        lab.press("#graph-timeline", "Step forward")
    expect(page.locator("#heap li")).to_have_text(["A 6", "D 7"])
    lab.press("#graph-timeline", "Step forward")
    expect(page.locator("#graph-story")).to_contain_text("change_priority(D, 5)")
    expect(page.locator("#heap li")).to_have_text(["D 5", "A 6"])
    lab.press("#graph-timeline", "To the end")
    assert table(lab) == ["A yes 6 C", "B yes 9 A", "C yes 2 E", "D yes 5 C", "E yes 0 –"]


def test_editing_searches_again(lab):
    page = lab.page
    lab.press("#graph-timeline", "To the end")
    page.get_by_label("D–E", exact=True).fill("1.5")
    lab.press(".editor", "Remove A–B")
    lab.press(".editor", "Add node")
    assert table(lab) == ["A yes 3.5 D", "B yes 7.5 D", "C yes 2 E", "D yes 1.5 E", "E yes 0 –", "F no ∞ –"]
    lab.press(".editor", "Add edge")  # from A to the new node
    page.locator("#doomed").select_option("E")
    lab.press(".editor", "Remove node")
    page.get_by_label("Search from").select_option("C")
    page.get_by_label("One-way").check()
    assert table(lab) == ["A no ∞ –", "B no ∞ –", "C yes 0 –", "D yes 3 C", "F no ∞ –"]
    lab.press(".editor", "Reset")
    assert table(lab)[1] == "B yes 9 A"


def test_a_negative_weight_is_refused(lab):
    lab.press("#graph-timeline", "To the end")
    lab.page.get_by_label("C–E", exact=True).fill("-2")
    expect(lab.page.locator("#graph-error")).to_contain_text("negative")
    assert table(lab)[2] == "C yes 2 E"


def test_a_finger_and_the_keys_move_a_node(new_page):
    lab = LabPage(page := new_page(**PHONE))
    circle = page.locator("[data-name=A] circle")
    circle.scroll_into_view_if_needed()
    box = circle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch(page, [(x, y), (x, y - 25), (x - 30, y - 40)])
    lab.settle()
    moved = circle.bounding_box()
    assert (moved["x"], moved["y"]) == pytest.approx((box["x"] - 30, box["y"] - 40), abs=2)
    page.locator("[data-name=A]").focus()
    lab.keys("ArrowRight", "ArrowRight")
    assert circle.bounding_box()["x"] > moved["x"] + 12
