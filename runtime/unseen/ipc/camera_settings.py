"""The cameras' settings as protobuf messages for the sensor, and back."""

from collections.abc import Iterable, Mapping

from unseen.config.cameras import Camera
from unseen.ipc.wire import plain
from unseen.v1 import processes_pb2 as pb

_NOT_COPIED = {"password_file", "password_env", "privacy_regions"}


def from_cameras(cameras: Mapping[str, Camera]) -> list[pb.Camera]:
    """Their passwords must have been filled in. A key that `pb.Camera` lacks is an error."""
    messages = []
    for name, camera in cameras.items():
        message = pb.Camera(name=name, **camera.model_dump(exclude=_NOT_COPIED))
        for corners in camera.privacy_regions:
            message.privacy_regions.add(corners=[pb.Corner(x=x, y=y) for x, y in corners])
        messages.append(message)
    return messages


def to_cameras(messages: Iterable[pb.Camera]) -> dict[str, Camera]:
    cameras = {}
    for message in messages:
        keys = plain(message)
        keys["privacy_regions"] = [[(c.x, c.y) for c in r.corners] for r in message.privacy_regions]
        cameras[keys.pop("name")] = keys
    return {name: Camera.model_validate(keys) for name, keys in cameras.items()}
