"""The queue that heavy requests share, since a compiled search can't be interrupted.

Each worker process runs one heavy request at a time and lets a few more wait. It has more threads than that, and
searches release the GIL, so single walks pass by however full the queue is.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from riverwalk import limits
from riverwalk.web.errors import RequestError

# Up to these, a request is light, and skips the queue.
LIGHT_STOPS = 10
LIGHT_LOOP_M = 10_000
LIGHT_REACH_M = 3_000  # all its times together
LIGHT_CELLS = 100

_admitted = threading.BoundedSemaphore(limits.MAX_HEAVY_REQUESTS)
_running = threading.Lock()


@contextmanager
def heavy() -> Iterator[None]:
    """Wait for a turn, or refuse with a 429. Use it as `with heavy():` or, on a view, as `@heavy()`."""
    if not _admitted.acquire(blocking=False):
        limit = limits.MAX_HEAVY_REQUESTS
        raise RequestError("busy", f"The server is busy: its queue holds {limit} heavy requests. Try again shortly.")
    try:
        with _running:
            yield
    finally:
        _admitted.release()


def queued(is_heavy: bool) -> AbstractContextManager[None]:
    return heavy() if is_heavy else nullcontext()
