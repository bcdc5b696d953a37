"""The parts of the config by which something leaves the device. Each is off until it is set."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator, model_validator

from unseen.config.logins import Login
from unseen.config.values import Host, LocalPath, Port, Section


def _topic(text: str) -> str:
    if not re.fullmatch(r"[\w. -]+(/[\w. -]+)*", text):
        raise ValueError("write a topic with no wildcard, and no slash at either end")
    return text


def _web_address(text: str) -> str:
    try:
        url = urlsplit(text := text.strip())
        is_whole = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or not re.fullmatch(r"[!-~]+", text):
        raise ValueError("write a whole address, such as https://ntfy.sh/your-topic")
    if "@" in url.netloc:
        raise ValueError("give the login as username and password, not in the address")
    return text


Topic = Annotated[str, AfterValidator(_topic)]
WebAddress = Annotated[str, AfterValidator(_web_address)]


class Mqtt(Login):
    """The broker that the hub publishes to, and whether answers may come back through it."""

    host: Host
    port: Annotated[Port, Field(gt=0)] | None = None
    tls: bool = False
    ca: LocalPath | None = None
    id: str | None = None
    name: str = Field(default="unseen", min_length=1, max_length=64)
    discovery_prefix: Topic = "homeassistant"
    frigate_prefix: Topic = "frigate"
    answers: bool = False

    @property
    def uses_tls(self) -> bool:
        """Never send a password in the clear to what is meant to be a TLS port."""
        if "tls" in self.model_fields_set:
            return self.tls
        return self.ca is not None or self.port == 8883

    @field_validator("id")
    @classmethod
    def _plain(cls, name: str) -> str:
        if not re.fullmatch("[A-Za-z0-9-]{1,20}", name):
            raise ValueError("use up to 20 letters, digits and hyphens")
        return name

    @model_validator(mode="after")
    def _consistent(self) -> "Mqtt":
        if self.has_password and not self.username:
            raise ValueError("a password needs a user name; add `username`")
        return self


class Nudge(Login):
    """Where to send word that a question is waiting: an ntfy topic or a webhook."""

    ntfy: WebAddress | None = Field(default=None, repr=False)
    webhook: WebAddress | None = Field(default=None, repr=False)
    show_question: bool = False

    @model_validator(mode="after")
    def _one_way(self) -> "Nudge":
        if (self.ntfy is None) == (self.webhook is None):
            raise ValueError("give either ntfy or webhook")
        if self.ntfy and not urlsplit(self.ntfy).path.strip("/"):
            raise ValueError("the ntfy address must end in your topic")
        return self


class Metrics(Section):
    """The address at which Prometheus can read the hub's metrics."""

    host: Host = "127.0.0.1"
    port: Annotated[Port, Field(gt=0)] = 9464
