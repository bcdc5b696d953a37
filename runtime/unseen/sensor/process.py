"""The sensor process: the only one that holds pixels."""

from unseen.inference.model_process import what_to_load
from unseen.ipc import wire
from unseen.ipc.pipes import answer_requests, reporting_pipe
from unseen.sensor.clip import first_frame, last_frame
from unseen.sensor.lockdown import forbid_writing, lock_down, probe_sensor_lock
from unseen.sensor.segmenter import Segmenter
from unseen.v1 import processes_pb2 as pb


def main() -> None:
    with reporting_pipe() as pipe:
        lock_down()
        bundle, plan, _ = what_to_load(pipe)
        segmenter = Segmenter(bundle, plan.backend())

        def answer(request: pb.Request) -> pb.Reply:
            if request.HasField("watch"):
                from unseen.sensor.live import watch  # a clip needs none of it

                watch(pipe, request.watch, segmenter)
            forbid_writing()
            if request.HasField("probe"):
                return pb.Reply(lock=probe_sensor_lock())
            return _read_clip(segmenter, request)

        pipe.send(pb.Reply(ready=pb.Ready()))
        answer_requests(pipe, answer)


def _read_clip(segmenter: Segmenter, request: pb.Request) -> pb.Reply:
    path = wire.to_path(request.read_clip)
    first = first_frame(path)
    start = segmenter.segment(first.image, first.pixel_aspect)
    del first  # one 8K frame is 100 MB
    last, is_cut_off = last_frame(path)
    end = segmenter.segment(last.image, last.pixel_aspect)
    clip = pb.Clip(maps=wire.from_maps(start, end), end_seconds=last.seconds, cut_off=is_cut_off)
    return pb.Reply(clip=clip)


if __name__ == "__main__":
    main()
