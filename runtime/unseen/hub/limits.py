"""How much a client may ask of the hub."""

import time
from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from unseen.errors import Refusal, UnseenError

LARGEST_REQUEST = 16_384  # bytes
LONGEST_SEARCH = 200  # characters
STREAMS_FOR_EACH_PHONE, STREAMS_IN_ALL = 128, 256
CONNECTIONS = 400  # for each port; both together stay under the usual 1,024 descriptors
WRONG_CODES_A_MINUTE = 10
_MOST_CALLERS = 4096  # that a `Rate` tracks; the least recent is dropped


def check_search(search: str) -> None:
    if len(search) > LONGEST_SEARCH:
        raise UnseenError(f"a search has {LONGEST_SEARCH} characters at most")


class Rate:
    """A bucket for each caller, which holds `burst` calls and refills at `per_second`."""

    def __init__(self, per_second: float, burst: float, what: str) -> None:
        self._per_second, self._burst, self._what = per_second, burst, what
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def spend(self, caller: Hashable, calls: int = 1) -> None:
        """A negative number of calls gives them back."""
        now = time.monotonic()
        level, then = self._buckets.get(caller, (self._burst, now))
        level = min(self._burst, level + (now - then) * self._per_second)
        if level < calls:
            raise Refusal("resource_exhausted", f"the limit is {self._what}; wait and try again")
        self._buckets[caller] = level - calls, now
        self._buckets.move_to_end(caller)
        if len(self._buckets) > _MOST_CALLERS:
            self._buckets.popitem(last=False)


class Streams:
    """Counts the open `Watch` streams, and refuses one past a phone's or the hub's limit."""

    def __init__(self) -> None:
        self._open: Counter[int] = Counter()

    @contextmanager
    def held_by(self, phone: int) -> Iterator[None]:
        if self._open[phone] >= STREAMS_FOR_EACH_PHONE or self._open.total() >= STREAMS_IN_ALL:
            limit = f"{STREAMS_FOR_EACH_PHONE} streams for each phone, and {STREAMS_IN_ALL} in all"
            raise Refusal("resource_exhausted", f"the limit is {limit}; close one")
        self._open[phone] += 1
        try:
            yield
        finally:
            self._open[phone] -= 1
