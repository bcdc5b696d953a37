from google.protobuf import timestamp_pb2 as _timestamp_pb2
from unseen.v1 import dialog_pb2 as _dialog_pb2
from unseen.v1 import home_pb2 as _home_pb2
from unseen.v1 import scene_pb2 as _scene_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Load(_message.Message):
    __slots__ = ("bundle", "plan", "style")
    BUNDLE_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    bundle: str
    plan: str
    style: str
    def __init__(self, bundle: _Optional[str] = ..., plan: _Optional[str] = ..., style: _Optional[str] = ...) -> None: ...

class Request(_message.Message):
    __slots__ = ("read_clip", "ask", "describe", "watch", "pause", "probe", "trigger", "look", "assess")
    READ_CLIP_FIELD_NUMBER: _ClassVar[int]
    ASK_FIELD_NUMBER: _ClassVar[int]
    DESCRIBE_FIELD_NUMBER: _ClassVar[int]
    WATCH_FIELD_NUMBER: _ClassVar[int]
    PAUSE_FIELD_NUMBER: _ClassVar[int]
    PROBE_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    LOOK_FIELD_NUMBER: _ClassVar[int]
    ASSESS_FIELD_NUMBER: _ClassVar[int]
    read_clip: str
    ask: Ask
    describe: Describe
    watch: Watch
    pause: Pause
    probe: bool
    trigger: Trigger
    look: str
    assess: Ask
    def __init__(self, read_clip: _Optional[str] = ..., ask: _Optional[_Union[Ask, _Mapping]] = ..., describe: _Optional[_Union[Describe, _Mapping]] = ..., watch: _Optional[_Union[Watch, _Mapping]] = ..., pause: _Optional[_Union[Pause, _Mapping]] = ..., probe: bool = ..., trigger: _Optional[_Union[Trigger, _Mapping]] = ..., look: _Optional[str] = ..., assess: _Optional[_Union[Ask, _Mapping]] = ...) -> None: ...

class Watch(_message.Message):
    __slots__ = ("settings", "paused", "ended")
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    settings: str
    paused: _containers.RepeatedScalarFieldContainer[str]
    ended: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, settings: _Optional[str] = ..., paused: _Optional[_Iterable[str]] = ..., ended: _Optional[_Iterable[str]] = ...) -> None: ...

class Pause(_message.Message):
    __slots__ = ("camera", "paused")
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    camera: str
    paused: bool
    def __init__(self, camera: _Optional[str] = ..., paused: bool = ...) -> None: ...

class Trigger(_message.Message):
    __slots__ = ("camera", "active")
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    camera: str
    active: bool
    def __init__(self, camera: _Optional[str] = ..., active: bool = ...) -> None: ...

class Seen(_message.Message):
    __slots__ = ("maps", "labels", "scene")
    MAPS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    maps: _scene_pb2.Maps
    labels: _containers.RepeatedScalarFieldContainer[str]
    scene: _scene_pb2.Scene
    def __init__(self, maps: _Optional[_Union[_scene_pb2.Maps, _Mapping]] = ..., labels: _Optional[_Iterable[str]] = ..., scene: _Optional[_Union[_scene_pb2.Scene, _Mapping]] = ...) -> None: ...

class Ask(_message.Message):
    __slots__ = ("seen", "turns", "may_stop")
    SEEN_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    MAY_STOP_FIELD_NUMBER: _ClassVar[int]
    seen: Seen
    turns: _containers.RepeatedCompositeFieldContainer[_dialog_pb2.Turn]
    may_stop: bool
    def __init__(self, seen: _Optional[_Union[Seen, _Mapping]] = ..., turns: _Optional[_Iterable[_Union[_dialog_pb2.Turn, _Mapping]]] = ..., may_stop: bool = ...) -> None: ...

class Describe(_message.Message):
    __slots__ = ("seen", "turns", "correction")
    SEEN_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    seen: Seen
    turns: _containers.RepeatedCompositeFieldContainer[_dialog_pb2.Turn]
    correction: str
    def __init__(self, seen: _Optional[_Union[Seen, _Mapping]] = ..., turns: _Optional[_Iterable[_Union[_dialog_pb2.Turn, _Mapping]]] = ..., correction: _Optional[str] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ("error", "ready", "clip", "question", "description", "sighting", "camera", "abilities", "view", "concern")
    ERROR_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SIGHTING_FIELD_NUMBER: _ClassVar[int]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    ABILITIES_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    CONCERN_FIELD_NUMBER: _ClassVar[int]
    error: str
    ready: Ready
    clip: Clip
    question: _dialog_pb2.Question
    description: _dialog_pb2.Description
    sighting: Sighting
    camera: _home_pb2.CameraStatus
    abilities: Abilities
    view: _scene_pb2.LabelMap
    concern: str
    def __init__(self, error: _Optional[str] = ..., ready: _Optional[_Union[Ready, _Mapping]] = ..., clip: _Optional[_Union[Clip, _Mapping]] = ..., question: _Optional[_Union[_dialog_pb2.Question, _Mapping]] = ..., description: _Optional[_Union[_dialog_pb2.Description, _Mapping]] = ..., sighting: _Optional[_Union[Sighting, _Mapping]] = ..., camera: _Optional[_Union[_home_pb2.CameraStatus, _Mapping]] = ..., abilities: _Optional[_Union[Abilities, _Mapping]] = ..., view: _Optional[_Union[_scene_pb2.LabelMap, _Mapping]] = ..., concern: _Optional[str] = ...) -> None: ...

class Sighting(_message.Message):
    __slots__ = ("camera", "started", "ended", "cause", "maps")
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    STARTED_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    MAPS_FIELD_NUMBER: _ClassVar[int]
    camera: str
    started: _timestamp_pb2.Timestamp
    ended: _timestamp_pb2.Timestamp
    cause: str
    maps: _scene_pb2.Maps
    def __init__(self, camera: _Optional[str] = ..., started: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., ended: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., cause: _Optional[str] = ..., maps: _Optional[_Union[_scene_pb2.Maps, _Mapping]] = ...) -> None: ...

class Abilities(_message.Message):
    __slots__ = ("can", "cannot")
    CAN_FIELD_NUMBER: _ClassVar[int]
    CANNOT_FIELD_NUMBER: _ClassVar[int]
    can: _containers.RepeatedScalarFieldContainer[str]
    cannot: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, can: _Optional[_Iterable[str]] = ..., cannot: _Optional[_Iterable[str]] = ...) -> None: ...

class Ready(_message.Message):
    __slots__ = ("isolation",)
    ISOLATION_FIELD_NUMBER: _ClassVar[int]
    isolation: str
    def __init__(self, isolation: _Optional[str] = ...) -> None: ...

class Clip(_message.Message):
    __slots__ = ("maps", "end_seconds", "cut_off")
    MAPS_FIELD_NUMBER: _ClassVar[int]
    END_SECONDS_FIELD_NUMBER: _ClassVar[int]
    CUT_OFF_FIELD_NUMBER: _ClassVar[int]
    maps: _scene_pb2.Maps
    end_seconds: float
    cut_off: bool
    def __init__(self, maps: _Optional[_Union[_scene_pb2.Maps, _Mapping]] = ..., end_seconds: _Optional[float] = ..., cut_off: bool = ...) -> None: ...
