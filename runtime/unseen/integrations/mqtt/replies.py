"""Questions as notifications, and the replies to them. The hub's dialogs decide what counts."""

import hashlib
import hmac
import secrets
from collections.abc import Callable, Iterable

from pydantic import BaseModel, StrictStr, ValidationError

from unseen.errors import UnseenError, code_of
from unseen.hub.integration import NO_PHONE, HomeAccess
from unseen.integrations.mqtt.discovery import Payload
from unseen.v1 import home_pb2 as api

_MOST_BUTTONS = 3
_NOT_TAKEN = {
    api.AnswerResponse.ALREADY_ANSWERED: "Not taken: that question was already answered.",
    api.AnswerResponse.CLOSED: "Not taken: the dialog had ended. You can correct it in the diary.",
}


class _Reply(BaseModel):
    key: StrictStr
    text: StrictStr | None = None
    choice: int | None = None
    skip: bool = False


class Replies:
    """Publishes each question with a signed key, and takes only replies that carry it."""

    def __init__(self, home: HomeAccess, device: str, publish: Callable[[Payload], None]) -> None:
        self._home, self._device, self._publish = home, device, publish
        if not home.setting("reply_secret"):
            home.put_setting("reply_secret", secrets.token_bytes(32))
        self._secret: bytes = home.setting("reply_secret")

    def offer(self, event_id: int, again: bool = False) -> None:
        """The dialog's open question, unless the resident is answering somewhere else."""
        try:
            entry = self._home.entry(event_id)
        except UnseenError:  # deleted, which is a change of its own
            return
        event = entry.event
        if entry.answered_by[-1:] not in ([], [NO_PHONE]):
            self.withdraw(event)
        elif event.question_id:
            question = {
                "text": event.question.text,
                "choices": event.question.choices[:_MOST_BUTTONS],
                "key": self._key(event.question_id),
                "link": self._home.page_link,
                "follow_up": bool(event.turns),
                "again": again,
            }
            self._send("question", event, question)

    def offer_again(self, event_ids: Iterable[int]) -> None:
        for event_id in event_ids:
            self.offer(event_id, again=True)

    def withdraw(self, event: api.Event) -> None:
        self._send("closed", event, {})

    async def take(self, payload: bytes) -> None:
        try:
            reply = _Reply.model_validate_json(payload)
        except ValidationError:
            return
        question_id = ".".join(reply.key.split(".")[1:3])
        if not hmac.compare_digest(reply.key.encode(), self._key(question_id).encode()):
            return
        event = api.Event(id=int(question_id.partition(".")[0]))
        try:
            event = self._home.entry(event.id).event
            text = _text_of(reply, event, question_id)
            outcome = (await self._home.answer(question_id, text)).outcome
            refusal = _NOT_TAKEN.get(outcome)
        except UnseenError as error:
            reasons = {
                "not_found": "the event was deleted",
                "unavailable": "the device is not ready",
            }
            refusal = f"Not taken: {reasons.get(code_of(error), error)}."
        if refusal:
            self._send("refused", event, {"text": refusal})
            if event.question_id == question_id:  # replying has used up its notification
                self.offer(event.id, again=True)

    def _key(self, question_id: str) -> str:
        """Good for one question, which takes one answer. Derived, so it outlasts a restart."""
        proof = hmac.new(self._secret, question_id.encode(), hashlib.sha256).hexdigest()[:28]
        return f"{self._device}.{question_id}.{proof}"

    def _send(self, kind: str, event: api.Event, fields: Payload) -> None:
        tag = f"unseen-{self._device}-{event.id}"
        self._publish({"type": kind, "tag": tag, "camera": event.camera} | fields)


def _text_of(reply: _Reply, event: api.Event, question_id: str) -> str:
    if reply.choice is None:
        if reply.text is None and not reply.skip:
            raise UnseenError("the reply has no text")
        return reply.text or ""
    asked = [*(turn.question for turn in event.turns), event.question]
    index = int(question_id.partition(".")[2]) - 1
    choices = asked[index].choices if index < len(asked) else []
    if choices and not 0 <= reply.choice < len(choices):
        raise UnseenError("there is no such button")
    if not choices and event.state == api.Event.OPEN:
        raise UnseenError("that question has no buttons")
    return choices[reply.choice] if choices else ""  # a closed dialog has dropped its question
