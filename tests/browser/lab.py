"""Drives the maze lab as a person does."""

from playwright.sync_api import expect

# Round the pond costs 8, and through it 4 steps cost 11.
POND = """
.....#.
.###.#.
S.W.G#.
"""


class LabPage:
    def __init__(self, page, maze=None, address="/maze"):
        self.page, self.story = page, page.locator("#story")
        page.on("request", self._note)
        page.goto(address)
        self.settle()
        if maze:
            self.open(maze)

    def _note(self, request):
        if request.url.endswith("/maze/search"):
            self.board = request.post_data_json  # the maze as the page last sent it

    def settle(self):
        """Wait for the server's replies, and for the frame that draws them."""
        self.page.wait_for_function("!document.querySelector('section[aria-busy=true]')")
        self.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")

    def open(self, text):
        with self.page.expect_response("**/maze/search"):
            self.choose_file(text)
        self.settle()

    def choose_file(self, text):
        self.page.set_input_files("#file", {"name": "maze.txt", "mimeType": "text/plain", "buffer": text.encode()})

    def choose(self, name):
        """Click the radio button or the checkbox whose label starts so."""
        self.page.locator("label:visible").filter(has_text=name).locator("input").first.click()
        self.settle()

    def press(self, timeline, name):
        self.page.locator(timeline).get_by_role("button", name=name).click()
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def at(self, x, y):
        """The middle of a cell, on the screen."""
        self.page.locator("#board").scroll_into_view_if_needed()
        box = self.page.locator("#board").bounding_box()
        cell_px = box["width"] / self.board["width"]
        return box["x"] + (x + 0.5) * cell_px, box["y"] + (y + 0.5) * cell_px

    def drag(self, first, *cells):
        self.page.mouse.move(*self.at(*first))
        self.page.mouse.down()
        for cell in cells:
            self.page.mouse.move(*self.at(*cell))
        self.page.mouse.up()
        self.settle()

    def swipe(self, first, *cells):
        touch(self.page, [self.at(*cell) for cell in (first, *cells)])
        self.settle()

    def rows(self):
        letters, width = "".join(".FW#"[ground] for ground in self.board["terrain"]), self.board["width"]
        return [letters[start : start + width] for start in range(0, len(letters), width)]

    def picture(self, layer):
        return self.page.locator("#board canvas").nth(layer).evaluate("(canvas) => canvas.toDataURL()")

    def expect_figures(self, *figures, of="figures"):
        expect(self.page.locator(f"#{of} dd")).to_have_text([str(figure) for figure in figures])


def touch(page, points):
    """A finger's drag, as the browser gets it from the screen: it would scroll the page if the lab let it."""
    session = page.context.new_cdp_session(page)
    for position, (x, y) in enumerate(points):
        kind = "touchMove" if position else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
