"""The errors that Riverwalk raises. Each message names the cause in words that a user can act on."""


class RiverwalkError(Exception):
    """The base of all of Riverwalk's errors."""


class InputError(RiverwalkError):
    """A bad file, option or weight."""


class PlaceError(RiverwalkError):
    """An unknown name, or a point too far from any way.

    `stop` is the place's position in the request (0 is the start), where there is one.
    """

    stop: int | None = None


class NoRouteError(RiverwalkError):
    """No walk or path joins the two ends."""
