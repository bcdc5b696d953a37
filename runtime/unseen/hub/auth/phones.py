"""Who may call: pairing codes and each phone's token. Only their hashes are stored."""

import hashlib
import secrets
from dataclasses import dataclass

from unseen.errors import Refusal, UnseenError
from unseen.hub.clock import Clock, system_clock
from unseen.hub.store.database import Database

CODE_SECONDS = 600  # how long a pairing code stays valid
MAX_PHONES = 200
_LONGEST_NAME = 64


@dataclass(frozen=True)
class Phone:
    """A paired phone or client. `paired` is in seconds since 1970."""

    id: int
    name: str
    paired: float


class Phones:
    """Makes pairing codes, exchanges them for tokens, and checks and revokes those."""

    def __init__(self, database: Database, clock: Clock = system_clock) -> None:
        self._database, self._clock = database, clock

    def new_code(self, life: float = CODE_SECONDS) -> str:
        code = secrets.token_hex(16)
        with self._database.writing():
            self._database.rows("DELETE FROM codes WHERE expires < ?", self._clock())
            self._database.rows(
                "INSERT INTO codes VALUES (?, ?)", _hash(code), self._clock() + life
            )
        return code

    def pair(self, code: str, name: str) -> tuple[int, str]:
        """The new phone's id and token."""
        name = " ".join(name.split()) or "phone"
        if len(name) > _LONGEST_NAME:
            raise UnseenError(f"a phone's name has {_LONGEST_NAME} characters at most")
        token = secrets.token_hex(32)
        with self._database.writing():
            sql = "DELETE FROM codes WHERE hash = ? AND expires >= ?"
            self._database.rows(sql, _hash(code.strip()), self._clock())
            if not self._database.value("SELECT changes()"):
                advice = "run `unseen pair` on the device for a new one"
                raise Refusal("unauthenticated", f"this code is used, expired or wrong; {advice}")
            if len(self.all()) >= MAX_PHONES:
                advice = "revoke one with `unseen phones --revoke`"
                raise Refusal("resource_exhausted", f"{MAX_PHONES} phones are paired; {advice}")
            sql = "INSERT INTO phones (name, paired, hash) VALUES (?, ?, ?)"
            self._database.rows(sql, name, self._clock(), _hash(token))
            return self._database.value("SELECT last_insert_rowid()"), token

    def holder_of(self, token: str) -> int:
        phone = self._database.value("SELECT id FROM phones WHERE hash = ?", _hash(token))
        if phone is None:
            raise Refusal("unauthenticated", "not paired; run `unseen pair` on the device")
        return phone

    def all(self) -> list[Phone]:
        return [Phone(*row) for row in self._database.rows("SELECT id, name, paired FROM phones")]

    def revoke(self, phone: int) -> None:
        with self._database.writing():
            if phone not in (known.id for known in self.all()):
                raise UnseenError(f"no phone has the id {phone}; `unseen phones` lists them")
            self._database.rows("DELETE FROM phones WHERE id = ?", phone)


def _hash(secret: str) -> str:
    """No salt or stretching: these are at least 128 random bits."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
