"""What is wrong with one part of the hub, in words for the owner."""

import logging
from collections.abc import Callable

_log = logging.getLogger(__name__)


class Problem:
    """One part's current fault, if any. Only changes are logged, so each is reported once."""

    def __init__(self, changed: Callable[[], None], mended: str) -> None:
        self._changed, self._mended = changed, mended
        self.text = ""

    def report(self, text: str) -> None:
        """Empty when all is well."""
        if text != self.text:
            _log.warning(text or self._mended)
            self.text = text
            self._changed()
