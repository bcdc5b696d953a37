"""The paper's Q-BOT as a bundle, held against the PyTorch that it came from."""

import os
import shutil

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from torch.nn import functional as F

import fake_gpu
from hub_rig import HubRig
from paper_run_rig import write_run
from unseen import LabelMap, QBot, UnseenError
from unseen.cli.answer import answer
from unseen.diagnostics.bench.stages import stages
from unseen.diagnostics.doctor.model_checks import check_processes
from unseen.engines.builder import build
from unseen.inference.backends import InferenceSettings, Plan, prepare
from unseen.inference.bundle import Bundle
from unseen.inference.tensorrt.library import tensorrt_rtx
from unseen.ipc import wire
from unseen.qbot.paper.networks import MapInput
from unseen.qbot.paper.words import NO_ANSWER
from unseen.scene.wording import seen_sentence
from unseen.v1.home_pb2 import Event
from unseen_training.data.avsd import load_dialogs
from unseen_training.exporting import export_bundle
from unseen_training.paper.agents import load_agents
from unseen_training.paper.candidates import QUESTIONS
from unseen_training.paper.deploying import training_pool
from unseen_training.paper.encoder import Encoder
from unseen_training.paper.features.pictures import MAP_HEIGHT, MAP_WIDTH, map_encoder
from unseen_training.paper.history import HistoryReader
from unseen_training.paper.play import describe, rounds_in, voice

SWITCHES = {"generative": {"maps": "ends", "novelty": 1.0}, "discriminative": {}}
each_setting = pytest.mark.parametrize("setting", SWITCHES)


@pytest.fixture(scope="module")
def made(tmp_path_factory, tiny_data):
    """For each setting, `run` and `bundle`. No test or validation dialog is at hand."""
    folders = {setting: tmp_path_factory.mktemp(setting) for setting in SWITCHES}
    for setting, folder in folders.items():
        (folder / "avsd").mkdir()
        shutil.copy(tiny_data / "avsd" / "train.json", folder / "avsd")
        run = write_run(folder / "run", folder, setting=setting, **SWITCHES[setting])
        export_bundle(folder / "bundle", None, run, data=folder)
    return folders


@pytest.fixture(scope="module")
def maps(room):
    return room(("person", 20, 10, 34, 60)), room(
        ("bed", 0, 30, 50, 60), ("person", 55, 55, 90, 66)
    )


@each_setting
@torch.no_grad()
def test_the_questions_and_the_description_are_pytorchs(made, setting, maps, tiny_data):
    agents = load_agents(made[setting] / "run")
    words, seen = agents.words, None
    if agents.config.map_count:
        ids = torch.tensor(np.stack([label_map.ids for label_map in maps])).long()
        seen = map_encoder(agents.sources, maps[0].names)(ids)[None]
    ask = voice(agents, QUESTIONS, training_pool(agents, tiny_data), agents.config.clusters)
    read, rounds = HistoryReader(agents.history_encoder), []
    dialog = QBot.load(made[setting] / "bundle").start(*maps)
    for said in ("He opens the door, Zoë.", "", "the man picks up a cup " * 9):
        thought = agents.q_bot(read([rounds]), rounds_in([rounds], agents.device), seen)
        (question,) = ask(thought.take(), [[asked for asked, _ in rounds]], None)
        assert words.encode(dialog.question.text, 99) == question
        dialog.answer(said)
        rounds.append((question, words.encode(said or NO_ANSWER, 32)))
        assert dialog.describe().text == words.decode(describe(agents, [rounds], seen, read)[0])
    assert len({question for question, _ in rounds}) > 1


def test_maps_reach_only_a_model_that_was_trained_with_them(made, maps, room):
    def sentences(setting):
        qbot = QBot.load(made[setting] / "bundle")
        reordered = [LabelMap(len(m.names) - 1 - m.ids, m.names[::-1]) for m in maps]
        given = maps, reordered, [room(("sofa", 0, 0, 96, 50))], []
        return [qbot.describe([("where is he ?", "at the door")], *ends).text for ends in given]

    first, same_by_name, other, blank = sentences("generative")
    assert first == same_by_name
    assert first not in (other, blank)
    assert len(set(sentences("discriminative"))) == 1


def test_maps_of_every_shape_are_stretched_as_in_training():
    names = tuple(map(str, range(64)))
    wanted = MapInput(labels=names, height=MAP_HEIGHT, width=MAP_WIDTH)
    for width in range(1, 129):
        ids = np.tile(np.arange(width, dtype=np.uint8) // 2, (12 + width % 85, 1))
        expected = F.interpolate(torch.tensor(ids)[None, None].float(), (MAP_HEIGHT, MAP_WIDTH))
        assert (wanted.ids([LabelMap(ids, names)]) == expected[0].numpy()).all()


def test_the_rest_of_a_description_is_as_the_default_qbots(made, maps, qbot):
    dialog = QBot.load(made["generative"] / "bundle").start(*maps, max_questions=10)
    for said in ("I made tea", "", "stop"):
        dialog.answer(said)
    assert dialog.question is None
    found = dialog.describe()
    assert (found.told, found.scene) == (("I made tea",), qbot.describe([], *maps).scene)
    assert found.seen == seen_sentence(found.scene)
    assert [edge.object for edge in found.graph if edge.source == "told"] == ["tea"]
    corrected = dialog.correct("Zoë made coffee.")
    assert (corrected.text, corrected.review) == ("Zoë made coffee.", "corrected")


def test_each_training_question_is_asked_once(made, tiny_data):
    dialog = QBot.load(made["discriminative"] / "bundle").start(max_questions=10)
    while dialog.question:
        dialog.skip()
    recorded = {turn.question for r in load_dialogs(tiny_data, "train") for turn in r.dialog}
    assert sorted(turn.question.text for turn in dialog.turns) == sorted(recorded)


@each_setting
def test_a_bundle_has_the_base_segmenter_and_nothing_of_a_bot(made, setting):
    bundle, agents = Bundle(made[setting] / "bundle"), load_agents(made[setting] / "run")
    assert (bundle.manifest.format_version, Bundle().manifest.format_version) == (2, 1)
    assert bundle.manifest.segmenter == Bundle().manifest.segmenter
    stored = {w.tobytes() for w in load_file(bundle.file("describer.safetensors")).values()}
    kept = [
        name for name, w in agents.named_parameters() if w.numpy(force=True).tobytes() in stored
    ]
    matrices = {name.split(".")[0] for name in kept if agents.get_parameter(name).ndim == 2}
    assert matrices == {"embedding", "history_encoder", "q_bot"}


@pytest.mark.parametrize(
    ("switches", "reason"),
    [
        ({"maps": "all"}, "reads four maps"),
        ({"setting": "a_bot", "frames": True}, "has no Q-BOT"),
        ({"setting": "baseline"}, "asks nothing"),
        ({"setting": "discriminative"}, "give --data"),
    ],
)
def test_what_cannot_be_deployed_is_refused(tmp_path, tiny_data, switches, reason):
    with pytest.raises(UnseenError, match=reason):
        export_bundle(tmp_path / "bundle", None, write_run(tmp_path / "run", tiny_data, **switches))
    assert not (tmp_path / "bundle").exists()


def test_a_graph_that_differs_from_pytorch_is_refused(made, tmp_path, tiny_data, monkeypatch):
    monkeypatch.setattr(Encoder, "sentences_of", lambda _self, words, _lengths: words[:, 0])
    with pytest.raises(UnseenError, match="Q-BOT differs from PyTorch"):
        export_bundle(tmp_path / "bundle", None, made["discriminative"] / "run", data=tiny_data)


@each_setting
@pytest.mark.parametrize("variant", ["float", "fp16"])
def test_every_graph_builds_with_tensorrt_rtx(made, setting, variant):
    pytest.importorskip("tensorrt_rtx_libs")
    bundle = Bundle(made[setting] / "bundle")
    for graph in bundle.graphs("describer"):
        assert build(tensorrt_rtx(), bundle.graph(graph, variant), 64).engine


def test_the_doctor_passes_it_through_the_tensorrt_runner(made, tmp_path, monkeypatch):
    """On the fake GPU, in the locked worker."""
    monkeypatch.syspath_prepend(folder := fake_gpu.install(tmp_path / "gpu"))
    monkeypatch.setenv("PYTHONPATH", str(folder))
    bundle = Bundle(made["generative"] / "bundle")
    settings = InferenceSettings(backend="tensorrt", precision="fp32", engine_cache=tmp_path)
    plan = prepare(settings, bundle)
    assert list(plan.engines) == [
        "segmenter",
        "tagger",
        "viewer",
        "reader",
        "thinker",
        "writer",
        "asker",
    ]
    assert [check.status for check in check_processes(bundle, plan, "diary")] == ["ok", "ok"]


def test_bench_times_the_maps_too(made):
    work = stages(Bundle(made["generative"] / "bundle"), Plan())
    assert all(work[stage]() for stage in ("maps", "question", "describe"))


@each_setting
def test_a_bot_finishes_a_dialog_of_a_real_hub(made, setting, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", os.fspath(tmp_path))
    folder = made[setting]
    with HubRig(tmp_path, bundle=str(folder / "bundle"), backend="cpu") as hub:
        event = hub.add_event()
        answer(hub.link(), wait=False, auto=folder / "run", description="a cup", data=folder)
        ended = hub.newest()
    assert (ended.id, ended.state, len(ended.turns)) == (event.id, Event.ANSWERED, 3)
    assert capsys.readouterr().out == ended.description.text + "\n"
    pairs = [(turn.question.text, turn.answer) for turn in ended.turns]
    maps = wire.to_maps(ended.maps, tuple(ended.labels))
    assert ended.description.text == QBot.load(folder / "bundle").describe(pairs, *maps).text
