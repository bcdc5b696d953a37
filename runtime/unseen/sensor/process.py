"""The sensor process: the only one that holds pixels."""

import sys

from unseen import wire
from unseen.inference.bundle import Bundle
from unseen.pipes import answer_requests, reporting_pipe
from unseen.sensor.clip import first_frame, last_frame
from unseen.sensor.segmenter import Segmenter
from unseen.v1 import processes_pb2 as pb


def main(bundle: str) -> None:
    with reporting_pipe() as pipe:
        _forbid_core_dumps()
        segmenter = Segmenter(Bundle(bundle))
        pipe.send(pb.Reply(ready=pb.Ready()))
        answer_requests(pipe, lambda request: _read_clip(segmenter, request))


def _read_clip(segmenter: Segmenter, request: pb.Request) -> pb.Reply:
    path = wire.to_path(request.read_clip)
    first = first_frame(path)
    start = segmenter.segment(first.image, first.pixel_aspect)
    del first  # one 8K frame is 100 MB
    last, is_cut_off = last_frame(path)
    end = segmenter.segment(last.image, last.pixel_aspect)
    clip = pb.Clip(maps=wire.from_maps(start, end), end_seconds=last.seconds, cut_off=is_cut_off)
    return pb.Reply(clip=clip)


def _forbid_core_dumps() -> None:
    """A core dump would put frames in a file."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


if __name__ == "__main__":
    main(sys.argv[1])
