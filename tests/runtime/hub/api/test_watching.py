import asyncio
from contextlib import closing, contextmanager

import grpc
import pytest

from unseen import Refusal
from unseen.hub import limits
from unseen.hub.store import feed
from unseen.hub.store.database import Database
from unseen.v1 import home_pb2 as api


def until_caught_up(stream):
    updates = []
    for update in stream:
        updates.append(update)
        if update.HasField("status"):
            return updates
    raise AssertionError("the stream ended")


def next_of(stream, kind):
    return next(update for update in stream if update.WhichOneof("kind") == kind)


def kinds(updates):
    return [update.WhichOneof("kind") for update in updates]


def test_a_new_watcher_gets_the_open_dialogs_then_each_change(hub):
    hub.own.finish(hub.add_event())
    waiting = hub.add_event()
    stream = hub.own.watch()
    first = until_caught_up(stream)
    assert kinds(first) == ["reset", "event", "status"]
    assert first[1].event == waiting
    assert [bool(update.cursor) for update in first] == [False, False, True]
    answered = hub.own.answer(waiting, "I slipped").event
    assert next(u.event for u in stream if u.event.question_id) == answered
    hub.own.delete(waiting)
    assert next_of(stream, "deleted").deleted == waiting.id
    hub.own.pause("kitchen")
    assert next_of(stream, "status").status.cameras[1].state == api.CameraStatus.PAUSED
    hub.own.resume()


def test_a_cursor_brings_what_was_missed_even_after_a_restart(hub):
    doomed, untouched = hub.add_event(), hub.add_event()
    cursor = until_caught_up(hub.own.watch())[-1].cursor
    hub.own.delete(doomed)
    missed = [hub.add_event().id for _ in range(60)]  # more than one batch
    hub.kill()
    hub.start()
    updates = until_caught_up(hub.own.watch(cursor))
    assert updates[0].deleted == doomed.id
    assert [update.event.id for update in updates[1:-1]] == missed
    assert kinds(until_caught_up(hub.own.watch(updates[-2].cursor))) == ["status"]
    assert hub.own.answer(untouched, "I slipped").outcome == api.AnswerResponse.RECORDED


def test_a_cursor_of_another_diary_starts_afresh(hub):
    identity = until_caught_up(hub.own.watch())[-1].cursor.split("-")[0]
    for cursor in ("00000000-0", f"{identity}-99999999"):
        assert kinds(until_caught_up(hub.own.watch(cursor))) == ["reset", "status"]
    with pytest.raises(Refusal, match="copied from an update"):
        next(hub.own.watch("yesterday"))


def test_commands_beside_the_hub_reach_its_watchers(hub, unseen):
    event, phone = hub.add_event(), hub.client()
    stream = phone.watch()
    until_caught_up(stream)
    assert unseen("forget", event.id, "--config", hub.config).returncode == 0
    assert next_of(stream, "deleted").deleted == event.id
    assert (
        unseen("phones", "--revoke", phone.pairing.phone_id, "--config", hub.config).returncode == 0
    )
    with pytest.raises(Refusal, match="not paired"):
        next_of(stream, "event")
    with pytest.raises(Refusal, match="not paired"):
        phone.status()


@contextmanager
def narrow_stream(hub):
    """One event fills it, so the hub's next write waits until it is read."""
    pairing = hub.own.pairing
    tiny_window = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    credentials = grpc.ssl_channel_credentials(pairing.authority.encode())
    with grpc.secure_channel(pairing.address, credentials, tiny_window) as channel:
        stream = channel.unary_stream("/unseen.v1.Home/Watch", None, api.Update.FromString)(
            b"", metadata=[("authorization", f"Bearer {pairing.token}")]
        )
        until_caught_up(stream)
        yield stream


def test_a_watcher_that_does_not_read_holds_nobody_up(hub):
    with narrow_stream(hub) as stuck:
        ids = {hub.add_event().id for _ in range(40)}
        while ids:
            ids.discard(next(stuck).event.id)


def test_a_watcher_that_hangs_up_while_it_is_written_to_leaves_no_error_in_the_log(hub):
    for _ in range(3):
        with narrow_stream(hub):
            for _ in range(5):
                hub.add_event()
    hub.add_event()
    assert "Traceback" not in hub.log.read_text()


def test_changes_that_tell_a_watcher_nothing_do_not_put_off_its_heartbeat(tmp_path, monkeypatch):
    async def third_update(updates):
        stream = updates.updates("", api.HomeStatus, lambda: None)
        assert kinds([await anext(stream), await anext(stream)]) == ["reset", "status"]
        third = asyncio.ensure_future(anext(stream))
        for _ in range(100):
            updates.changed()
            if (await asyncio.wait([third], timeout=0.01))[0]:
                return third.result()
        raise AssertionError("no heartbeat")

    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 0.2)
    with closing(Database(tmp_path)) as database:
        assert kinds([asyncio.run(third_update(feed.Feed(database)))]) == [None]


def test_streams_are_limited_and_given_back(hub):
    phone = hub.client()
    streams = [phone.watch() for _ in range(limits.STREAMS_FOR_EACH_PHONE)]
    assert all(next(stream).reset for stream in streams)
    with pytest.raises(Refusal, match="128 streams for each phone"):
        next(phone.watch())
    assert next(hub.own.watch()).reset
    for stream in streams:
        stream.close()
    hub.add_event()
    assert next(phone.watch()).reset


def test_listing_searches_and_pages(hub):
    sentences = ["Zoë fed Biscuit", "100% ' OR 1=1 --", "fed the FISH", "under_score"]
    for sentence in sentences:
        hub.own.correct(hub.add_event(), sentence)
    hub.own.answer(hub.add_event(camera="kitchen"), "I made tea")

    def found(search):
        return [event.description.text or event.camera for event in hub.own.events(search)]

    assert found("zoe") == found("biscuit FED") == sentences[:1]
    assert found("%") == found("' OR 1=1") == sentences[1:2]
    assert found("_") == sentences[3:]
    assert found("tea") == found("Kitchen") == ["kitchen"]
    first = hub.own.call("List", api.ListRequest(limit=3))
    rest = hub.own.call("List", api.ListRequest(limit=2, before_id=first.next_before_id))
    assert ([*first.events, *rest.events], rest.next_before_id) == (list(hub.own.events()), 0)
    assert not first.events[0].HasField("maps")
