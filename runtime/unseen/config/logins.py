"""A user name and a password, which may also come from a file or the environment."""

import os
import re
from pathlib import Path
from typing import TypeVar

from pydantic import Field, ValidationInfo, field_validator

from unseen.config.values import LocalPath, Section
from unseen.errors import UnseenError
from unseen.files.text import read_lines

PASSWORD_KEYS = ("password", "password_file", "password_env")
_LARGEST_PASSWORD_FILE = 4096

Filled = TypeVar("Filled", bound="Login")


class Login(Section):
    """The base of each section that takes a user name and a password."""

    username: str | None = None
    password: str | None = Field(default=None, repr=False)
    password_file: LocalPath | None = None
    password_env: str | None = Field(default=None, repr=False)

    @property
    def has_password(self) -> bool:
        return any(getattr(self, key) is not None for key in PASSWORD_KEYS)

    def with_password(self: Filled) -> Filled:
        """With the password read from its file or variable. An error starts with the key."""
        password = self.password
        if self.password_file is not None:
            password = _password_in(self.password_file)
        elif self.password_env is not None:
            password = _password_from(self.password_env)
        return self.model_copy(update=dict.fromkeys(PASSWORD_KEYS) | {"password": password})

    @field_validator(*PASSWORD_KEYS)
    @classmethod
    def _one_password(cls, value: object, info: ValidationInfo) -> object:
        if value is not None and any(info.data.get(key) is not None for key in PASSWORD_KEYS):
            raise ValueError("the password is given twice; keep one")
        return value


def _password_in(path: Path) -> str:
    """The file's one line, however an editor saved it."""
    advice = "it must hold the password alone, on one line"
    try:
        lines = [line for line in read_lines(path, advice, _LARGEST_PASSWORD_FILE) if line.strip()]
    except OSError as error:
        raise UnseenError(
            f"password_file: cannot read {path} ({error.strerror}); check the path and permissions"
        ) from None
    except UnseenError as error:
        raise UnseenError(f"password_file: {error}") from None
    if len(lines) != 1:
        raise UnseenError(f"password_file: {path} has {len(lines)} lines; {advice}")
    if lines[0] != lines[0].strip():
        raise UnseenError(
            f"password_file: the line in {path} starts or ends with a space; remove it, or if it "
            "belongs to the password, use `password` with quotes"
        )
    return lines[0]


def _password_from(variable: str) -> str:
    password = os.environ.get(variable, "").strip("\r\n")
    if not password:
        # The password itself is easily typed here in place of a variable's name.
        name = variable if re.fullmatch("[A-Z]+(_[A-Z0-9]+)+", variable) else "the variable"
        raise UnseenError(f"password_env: {name} is not set; set it where `unseen serve` runs")
    if re.search("[\ud800-\udfff]", password):
        raise UnseenError("password_env: the variable is not text; set it in UTF-8")
    return password
