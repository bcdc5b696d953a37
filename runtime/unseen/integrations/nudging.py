"""Wake a locked phone through ntfy or a webhook, once for each event that is asked about."""

import asyncio
import base64
import http.client
import json
from contextlib import closing, suppress
from urllib.parse import urlsplit

from unseen.config.integrations import Nudge
from unseen.errors import UnseenError
from unseen.hub.integration import HomeAccess, Problem

PLAIN = "There is a question"
_WAITS = (2, 10, 60, 300)  # seconds between tries
_TIMEOUT_SECONDS = 5


class NotDelivered(UnseenError):
    """The nudge surely did not arrive, so another try cannot send it twice."""


def send(settings: Nudge, text: str, link: str) -> None:
    """The address is a secret, so an error names only its host. No redirect is followed."""
    url = urlsplit(settings.ntfy or settings.webhook or "")
    if settings.ntfy:
        body, headers = text, {"Click": link, "Content-Type": "text/plain; charset=utf-8"}
    else:
        body = json.dumps({"message": text, "link": link})
        headers = {"Content-Type": "application/json"}
    if settings.username:
        login = f"{settings.username}:{settings.password or ''}".encode()
        headers["Authorization"] = f"Basic {base64.b64encode(login).decode()}"
    elif settings.password:
        headers["Authorization"] = f"Bearer {settings.password}"
    kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    target = (url.path or "/") + (f"?{url.query}" if url.query else "")
    with closing(kind(url.netloc, timeout=_TIMEOUT_SECONDS)) as server:
        try:
            server.connect()
        except (OSError, UnicodeError) as error:
            raise NotDelivered(f"cannot reach {url.netloc} for a nudge ({error})") from None
        try:
            server.request("POST", target, body.encode(), headers)
            status = server.getresponse().status
        except ValueError:
            raise UnseenError(
                "the nudge's token has characters that a header cannot hold"
            ) from None
        except (OSError, http.client.HTTPException):
            raise UnseenError(f"{url.netloc} did not confirm a nudge") from None
    if status >= 300:
        refusal = NotDelivered if status in (429, 503) else UnseenError
        raise refusal(
            f"{url.netloc} refused a nudge with HTTP {status}; check the address and login"
        )


class Nudger:
    """Sends a nudge when a dialog opens, and tries again if it surely did not arrive."""

    def __init__(self, home: HomeAccess, settings: Nudge) -> None:
        self._home, self._settings, self._changes = home, settings, home.changes()
        self._problem = Problem(home.problem_changed, "Nudges are sent again.")

    @property
    def problem(self) -> str:
        return self._problem.text

    async def keep(self) -> None:
        async for kind, event in self._changes.read():
            if kind == "asked":
                shown = f"{event.camera}: {event.question.text}"
                await self._nudge(event.id, shown if self._settings.show_question else PLAIN)

    def close(self) -> None:
        """It holds nothing open."""

    async def _nudge(self, event_id: int, text: str) -> None:
        for wait in (*_WAITS, 0):
            if self._home.is_quiet() or not self._is_untouched(event_id):
                return
            try:
                await asyncio.to_thread(send, self._settings, text, self._home.page_link)
            except UnseenError as error:
                self._problem.report(f"The last nudge failed: {error}.")
                if not isinstance(error, NotDelivered):
                    return
                await asyncio.sleep(wait)
            else:
                self._problem.report("")
                return

    def _is_untouched(self, event_id: int) -> bool:
        with suppress(UnseenError):  # deleted
            return self._home.entry(event_id).event.question_id == f"{event_id}.1"
        return False
