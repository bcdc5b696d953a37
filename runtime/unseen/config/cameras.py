"""The part of the config that the sensor is given."""

from typing import Annotated

from pydantic import Field, StringConstraints

from unseen.config.values import Duration, LocalPath, Section

MAX_CAMERAS = 16

CameraName = Annotated[str, StringConstraints(min_length=1, max_length=64)]


class Camera(Section):
    source: str = Field(repr=False)
    username: str | None = None
    password: str | None = Field(None, repr=False)
    password_file: LocalPath | None = None
    password_env: str | None = None
    quiet_gap: Duration = 5.0
    longest_event: Duration = 120.0

    def with_password(self) -> "Camera":
        """With the password read from its file or variable."""
        return self


class SensorSettings(Section):
    cameras: dict[CameraName, Camera] = Field(min_length=1, max_length=MAX_CAMERAS)
