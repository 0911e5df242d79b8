"""The maze lab: its page, and the routes by which the page has Python do every search."""
