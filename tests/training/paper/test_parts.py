"""The batched parts against plain statements of what they compute."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from made_up_task import small_config
from unseen.errors import UnseenError
from unseen_training.data.avsd import load_dialogs
from unseen_training.paper.attention import FactorGraph, Modality
from unseen_training.paper.candidates import Pool, encode_side, read_glove
from unseen_training.paper.cases import read_videos, vocabulary
from unseen_training.paper.history import HistoryReader
from unseen_training.paper.linear import Linear
from unseen_training.paper.lstm import Lstm, Packed
from unseen_training.paper.objective import Objective
from unseen_training.paper.task import PaperTask

CPU = torch.device("cpu")


def task_for(made_up, **switches):
    torch.manual_seed(0)
    return PaperTask(small_config(**switches), made_up, made_up / "features")


def test_the_packed_lstm_is_pytorchs():
    sentences, table = [(3, 1), (4, 1, 5, 9), (2,), (6, 5, 3, 5)], torch.randn(10, 3)
    lstm, reference = Lstm(3, 4), nn.LSTM(3, 4)
    gate_order = torch.arange(16).view(4, 4)[[0, 1, 3, 2]].flatten()
    weights = lstm.gates.weight, lstm.recurrent.weight, lstm.gates.bias, torch.zeros(16)
    names = reference.state_dict()
    reference.load_state_dict({n: w[gate_order] for n, w in zip(names, weights, strict=True)})
    packed, start = Packed(sentences, CPU), torch.randn(2, 4, 4)
    states = lstm.run(lstm.gates(table[packed.words]), packed, tuple(start))
    for row, sentence in enumerate(sentences):
        expected = reference(table[list(sentence)], tuple(start[:, row, None]))[0]
        torch.testing.assert_close(states[packed.places[row]], expected)


def test_padding_a_product_changes_nothing():
    layer, inputs = Linear(8, 5), torch.randn(3, 7, 8)
    with torch.autocast("cpu", torch.bfloat16):
        torch.testing.assert_close(layer(inputs), F.linear(inputs, layer.weight, layer.bias))


def test_mm_attention_is_the_full_factor_graph():
    graph, entities = FactorGraph([6, 4]), [torch.randn(5, 6), torch.randn(3, 4)]
    nn.init.normal_(graph.strength)
    found = graph([Modality.whole(e[None]) for e in entities], None)
    toward = [
        F.normalize(project(e).view(len(e), 3, -1), dim=2)
        for project, e in zip(graph.project, entities, strict=True)
    ]
    for own, other in ((0, 1), (1, 0)):
        unary = graph.unary[own](entities[own])[:, 0]
        within = (toward[own][:, own] @ toward[own][:, 2].T).mean(1)
        between = (toward[own][:, other] @ toward[other][:, own].T).mean(1)
        scores = graph.strength[own, [2, own, other]] @ torch.stack([unary, within, between])
        torch.testing.assert_close(found[own][0, 0], scores.softmax(0) @ entities[own])


@pytest.mark.parametrize("attention", ["mm", "im", "none"])
def test_batched_rounds_see_no_later_round_and_no_other_dialog(made_up, attention):
    agents = task_for(made_up, attention=attention).agents.eval()
    videos = read_videos(load_dialogs(made_up, "train")[:2], agents.words)
    dialogs = [videos[0].rounds[:4], videos[1].rounds]
    history = HistoryReader(agents.history_encoder)(dialogs)
    together = agents.q_bot(history, torch.arange(5).expand(2, -1), None).context
    for known in range(5):
        alone = HistoryReader(agents.history_encoder)([dialogs[0][:known]])
        expected = agents.q_bot(alone, torch.tensor([[known]]), None).context
        torch.testing.assert_close(together[0, known], expected[0, 0])


def test_the_sizes_are_table_vs(made_up):
    inputs = {"maps": "ends", "frames": True, "sound": True}
    generative = task_for(made_up, **inputs).agents
    discriminative = task_for(made_up, setting="discriminative", **inputs).agents
    sizes = {
        name: part.size
        for agents in (generative, discriminative)
        for name, part in agents.named_modules()
        if isinstance(part, Lstm)
    }
    assert sizes == {
        "history_encoder.lstm": 256,
        "q_bot.visual_lstm": 128,
        "q_bot.decoder.lstm": 128,
        "q_bot.decoder.candidates.lstm": 128,
        "q_bot.describer.lstm": 256,
        "a_bot.audio_visual_lstm": 256,
        "a_bot.caption_encoder.lstm": 256,
        "a_bot.question_encoder.lstm": 128,
        "a_bot.decoder.lstm": 128 + 256 + 256,
        "a_bot.decoder.candidates.lstm": 128,
    }


def test_a_hundred_paired_candidates_hold_the_recorded_ones(data):
    recordings = load_dialogs(data, "valid")[:64]
    videos = read_videos(recordings, vocabulary(recordings, 1))
    pool = Pool(videos)
    offered = pool.offer(videos, 100, np.random.default_rng(0))
    rounds = {turn for video in videos for turn in video.rounds}
    for video, *masks in zip(videos, *offered, strict=True):
        questions, answers = (
            {sentence for sentence, n in numbers.items() if mask[n]}
            for numbers, mask in zip(pool.numbers, masks, strict=True)
        )
        assert 90 <= len(questions) <= 100  # some are worded alike
        assert all(q in questions and a in answers for q, a in video.rounds)
        assert questions == {q for q, a in rounds if q in questions and a in answers}


def test_the_internal_loss_is_a_tenth_and_cross_entropy_alone_reaches_the_picks(made_up):
    task = task_for(made_up, setting="discriminative", dropout=0.0)
    (episode,) = task.batch(np.random.default_rng(0))
    internal, alone = (Objective(task.agents, weight)(episode) for weight in (1.0, 0.0))
    torch.testing.assert_close(alone, task.objective.description_loss(episode).mean())
    torch.testing.assert_close(task.objective(episode), 0.1 * internal + 0.9 * alone)
    alone.backward()
    for agent in (task.agents.q_bot, task.agents.a_bot):
        assert agent.decoder.linear.weight.grad.abs().sum() > 0


@pytest.mark.parametrize("setting", ["generative", "discriminative"])
def test_every_switch_changes_the_network_and_every_weight_is_trained(made_up, setting):
    whole = {"setting": setting, "maps": "ends", "frames": True, "sound": True, "batch_size": 2}
    switches = [{"attention": "im"}, {"attention": "none"}, {"maps": "none"}, {"maps": "all"}]
    for (
        key
    ) in "audio_visual_lstm frames sound caption a_bot_history dynamic_history shortcuts".split():
        switches.append({key: False})
    counts = set()
    for switch in [{}, *switches]:
        task = task_for(made_up, **whole | switch)
        task.objective(*task.batch(np.random.default_rng(0))).backward()
        assert not [name for name, p in task.agents.named_parameters() if p.grad is None], switch
        counts.add(sum(p.numel() for p in task.agents.parameters()))
    assert len(counts) == len(switches) + 1


def test_clusters_follow_a_glove_file(made_up, tmp_path):
    glove = tmp_path / "glove.txt"
    glove.write_bytes("\ufeffred 9 0\r\n. . . 1 1\r\ngreen 9 1\r\nblue 8 0\r\nlow 0 1\r\n".encode())
    agents = task_for(made_up, setting="discriminative", glove=str(glove)).agents.eval()
    pool = Pool(read_videos(load_dialogs(made_up, "train"), agents.words))
    side = encode_side(agents, pool, 1, 2)
    texts = np.array([agents.words.decode(sentence) for sentence in side.sentences])
    assert set(texts[side.clusters == side.clusters[texts == "red last"]]) == {
        text for text in texts if text.split()[0] in ("red", "green", "blue")
    }


@pytest.mark.parametrize("contents", [b"", b"red,1,2\n", b"red 1 2\nblue 1\n", b"\xff\xfer\x00"])
def test_another_kind_of_file_is_not_taken_for_glove(tmp_path, contents):
    (tmp_path / "vectors").write_bytes(contents)
    with pytest.raises(UnseenError, match="not a GloVe file"):
        read_glove(tmp_path / "vectors", ("red", "blue"))
