"""A trained A-BOT as the resident. test_deploying.py has it answer a real hub."""

import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from paper_run_rig import write_run
from unseen import UnseenError
from unseen.cli.answer import answer
from unseen.sample import SAMPLE_CLIP
from unseen.v1.home_pb2 import Event
from unseen_training.data.avsd import load_dialogs
from unseen_training.paper import auto_microphone
from unseen_training.paper.agents import load_agents
from unseen_training.paper.auto import playing
from unseen_training.paper.cases import Shelf, read_videos
from unseen_training.paper.deploying import training_pool
from unseen_training.paper.history import HistoryReader
from unseen_training.paper.play import Conversation

RATE = 48_000
QUESTION = {"text": "what is he doing ?"}


@pytest.fixture
def run_with(tmp_path, tiny_data):
    return lambda **switches: write_run(tmp_path / "run", tiny_data, **switches)


@pytest.fixture
def microphone(monkeypatch):
    """A fake of sounddevice. `streams` are the open ones, and each one's `hear` takes a block."""
    streams = []

    def open_stream(_rate, _block, channels, callback):
        stream = SimpleNamespace(hear=callback, close=streams.clear)
        stream.start = lambda: streams.append(stream)
        return stream

    fake = SimpleNamespace(
        query_devices=lambda *_: {"default_samplerate": float(RATE)},
        InputStream=open_stream,
        PortAudioError=OSError,
        streams=streams,
    )
    monkeypatch.setattr(auto_microphone, "start_portaudio", lambda: fake)
    return fake


def whistle(stream):
    """A second of 1 kHz, and the event during which it came."""
    event = Event(question=QUESTION)
    event.started.GetCurrentTime()
    wave = np.sin(2 * np.pi * 1000 * np.arange(RATE) / RATE).astype(np.float32)
    for block in wave.reshape(10, -1, 1):
        stream.hear(block, len(block), None, None)
    event.ended.GetCurrentTime()
    return event


@pytest.mark.parametrize("setting", ["generative", "discriminative"])
@torch.no_grad()
def test_it_answers_as_in_the_papers_test(run_with, tiny_data, setting):
    agents = load_agents(run := run_with(setting=setting))
    (video,) = read_videos(load_dialogs(tiny_data, "test")[:1], agents.words)
    batch = Shelf(agents.config, None).batch([video], agents.device)
    conversation = Conversation(agents, training_pool(agents, tiny_data), agents.config.clusters)
    (rounds,) = conversation.finish(batch, [[]], HistoryReader(agents.history_encoder))
    event = Event()
    with playing(run, None, False, video.recording.caption, tiny_data) as player:
        for question, expected in rounds[:4]:
            event.question.text = agents.words.decode(question)
            event.turns.add(question=event.question, answer=player(event))
            assert agents.words.encode(event.turns[-1].answer, 99) == expected


def test_the_clip_changes_the_answer(run_with, write_video, tmp_path, capsys):
    run, answers = run_with(frames=True, caption=False, audio_visual_lstm=False), set()
    blue = write_video(tmp_path / "blue.mp4", [np.full((48, 64, 3), (255, 0, 0), np.uint8)])
    for clip in (SAMPLE_CLIP, blue):
        with playing(run, clip, False, "a cup", None) as player:
            answers.add(player(Event(question=QUESTION)))
    assert len(answers) == 2
    notes = capsys.readouterr().err
    assert "without sound" in notes and "without descriptions" in notes


def test_it_hears_what_came_during_the_event(run_with, microphone, capsys):
    with playing(run_with(sound=True), None, True, "", None) as player:
        heard = player(whistle(*microphone.streams))
        assert "may answer worse with no --description" in capsys.readouterr().err
        assert heard != player(Event(question=QUESTION))
        assert "nothing of this event" in capsys.readouterr().err
    assert not microphone.streams


def test_the_microphones_sound_keeps_its_pitch_and_length(microphone):
    with auto_microphone.recording() as between:
        whistle(*microphone.streams)
        samples = between(0, time.time())
    assert len(samples) == pytest.approx(16_000, abs=100)
    assert abs(np.fft.rfft(samples, 16_000)).argmax() == 1000


def test_a_run_on_text_says_what_it_ignores(run_with, microphone, capsys):
    with playing(run := run_with(), None, True, "", None):
        assert not microphone.streams
    with playing(run, SAMPLE_CLIP, False, "a cup", None):
        assert capsys.readouterr().err.splitlines() == [
            "This A-BOT was trained without sound, so the microphone stays closed.",
            "This A-BOT was trained with descriptions, and can only guess with no --description.",
            "This A-BOT was trained without frames or sound, so it ignores the clip.",
        ]


@pytest.mark.parametrize(
    ("switches", "options", "reason"),
    [
        ({"frames": True}, {"microphone": True}, "trained on frames; give --clip"),
        ({"sound": True}, {}, "trained on sound; give --clip or --microphone"),
        ({"setting": "baseline"}, {}, "no A-BOT that answers"),
        ({"setting": "discriminative"}, {}, "give --data"),
        ({}, {"clip": SAMPLE_CLIP, "microphone": True}, "not both"),
    ],
)
def test_a_missing_input_is_named_before_any_hub_is_called(run_with, switches, options, reason):
    with pytest.raises(UnseenError, match=reason):
        answer(auto=run_with(**switches), **options)


def test_the_options_need_auto_and_auto_needs_pytorch(refusal_of, monkeypatch, tmp_path):
    assert "give --auto" in refusal_of("answer", "--description", "a cup")
    monkeypatch.delitem(sys.modules, "unseen_training.paper.auto")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(UnseenError, match="train extra"):
        answer(auto=tmp_path)
