from unseen.v1 import dialog_pb2 as _dialog_pb2
from unseen.v1 import scene_pb2 as _scene_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Request(_message.Message):
    __slots__ = ("read_clip", "ask", "describe")
    READ_CLIP_FIELD_NUMBER: _ClassVar[int]
    ASK_FIELD_NUMBER: _ClassVar[int]
    DESCRIBE_FIELD_NUMBER: _ClassVar[int]
    read_clip: str
    ask: Ask
    describe: Describe
    def __init__(self, read_clip: _Optional[str] = ..., ask: _Optional[_Union[Ask, _Mapping]] = ..., describe: _Optional[_Union[Describe, _Mapping]] = ...) -> None: ...

class Ask(_message.Message):
    __slots__ = ("maps", "turns", "may_stop")
    MAPS_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    MAY_STOP_FIELD_NUMBER: _ClassVar[int]
    maps: _scene_pb2.Maps
    turns: _containers.RepeatedCompositeFieldContainer[_dialog_pb2.Turn]
    may_stop: bool
    def __init__(self, maps: _Optional[_Union[_scene_pb2.Maps, _Mapping]] = ..., turns: _Optional[_Iterable[_Union[_dialog_pb2.Turn, _Mapping]]] = ..., may_stop: bool = ...) -> None: ...

class Describe(_message.Message):
    __slots__ = ("maps", "turns", "correction")
    MAPS_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    maps: _scene_pb2.Maps
    turns: _containers.RepeatedCompositeFieldContainer[_dialog_pb2.Turn]
    correction: str
    def __init__(self, maps: _Optional[_Union[_scene_pb2.Maps, _Mapping]] = ..., turns: _Optional[_Iterable[_Union[_dialog_pb2.Turn, _Mapping]]] = ..., correction: _Optional[str] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ("error", "ready", "clip", "question", "description")
    ERROR_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    error: str
    ready: Ready
    clip: Clip
    question: _dialog_pb2.Question
    description: _dialog_pb2.Description
    def __init__(self, error: _Optional[str] = ..., ready: _Optional[_Union[Ready, _Mapping]] = ..., clip: _Optional[_Union[Clip, _Mapping]] = ..., question: _Optional[_Union[_dialog_pb2.Question, _Mapping]] = ..., description: _Optional[_Union[_dialog_pb2.Description, _Mapping]] = ...) -> None: ...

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
