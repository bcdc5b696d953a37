"""Q-BOT's modules as the graphs that `unseen.qbot.paper.networks` drives."""

from collections.abc import Iterator

import onnx
import torch
from torch import Tensor, nn

from unseen.inference.bundle import Graph
from unseen.qbot.paper.networks import CARRIED, PAIR_WORDS, PAIRS, Settings
from unseen.qbot.paper.networks import Generator as GeneratorName
from unseen_export.tracing import trace
from unseen_training.paper.agents import Agents
from unseen_training.paper.decoders import Draft, Generator, Selector
from unseen_training.paper.features.pictures import MapEncoder
from unseen_training.paper.history import History


class Deployed(nn.Module):
    """All that may go into a bundle. A-BOT is not here."""

    def __init__(self, agents: Agents, viewer: MapEncoder | None) -> None:
        super().__init__()
        self.history_encoder, self.q_bot, self.viewer = agents.history_encoder, agents.q_bot, viewer
        self.generators: dict[GeneratorName, Generator] = {"writer": self.q_bot.describer}
        if isinstance(self.q_bot.decoder, Generator):
            self.generators["asker"] = self.q_bot.decoder


class _Graph(nn.Module):
    """Every graph holds the whole, so that a weight has the same name in each."""

    def __init__(self, network: Deployed) -> None:
        super().__init__()
        self.network = network


class _Viewer(_Graph):
    def forward(self, ids: Tensor) -> Tensor:
        assert self.network.viewer
        return self.network.viewer(ids)[None]


class _Reader(_Graph):
    def forward(self, words: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, ...]:
        vectors, state = self.network.history_encoder.step(words, (hidden, cell))
        return vectors, *state


class _Thinker(_Graph):
    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(values for _, values in self.outputs(*inputs))

    def outputs(
        self, history: Tensor, lengths: Tensor, known: Tensor, maps: Tensor | None = None
    ) -> Iterator[tuple[str, Tensor]]:
        q_bot = self.network.q_bot
        is_word = torch.arange(PAIR_WORDS) < lengths[:, None]
        rounds = torch.where(is_word, torch.arange(PAIRS)[:, None], PAIRS)  # [pair, word]
        pairs = self.network.history_encoder.sentences_of(history, lengths)
        whole = History(history.flatten(0, 1)[None], rounds.flatten()[None], pairs[None])
        thought = q_bot(whole, known[None], maps).take()
        for graph, generator in self.network.generators.items():
            for name, values in generator.begin(thought)._asdict().items():
                yield f"{graph}_{name}", values
        if isinstance(q_bot.decoder, Selector):
            yield "query", q_bot.decoder.query(thought)


class _Step(_Graph):
    def __init__(self, network: Deployed, graph: GeneratorName) -> None:
        super().__init__(network)
        self._graph = graph

    def forward(self, words: Tensor, parents: Tensor, *draft: Tensor) -> tuple[Tensor, ...]:
        generator = self.network.generators[self._graph]
        logs, after = generator.step(words, Draft(*(part[parents] for part in draft)))
        return logs, *(getattr(after, name) for name in CARRIED)


def trace_graphs(network: Deployed, settings: Settings) -> dict[Graph, onnx.ModelProto]:
    graphs: dict[Graph, onnx.ModelProto] = {}
    inputs = {
        "history": torch.zeros(PAIRS, PAIR_WORDS, settings.history_size),
        "lengths": _ids(PAIRS) + 1,
        "known": _ids(1),
    }
    if maps := settings.maps:
        ids = _ids(2, maps.height, maps.width)
        graphs["viewer"] = trace(_Viewer(network), {"ids": ids}, ["maps"])
        inputs["maps"] = _Viewer(network)(ids)
    state = {name: torch.zeros(PAIRS, settings.history_size) for name in CARRIED}
    graphs["reader"] = trace(
        _Reader(network), {"words": _ids(PAIRS)} | state, ["vectors", *CARRIED.values()]
    )
    thought = dict(_Thinker(network).outputs(**inputs))
    graphs["thinker"] = trace(_Thinker(network), inputs, list(thought))
    for graph, search in settings.searches.items():
        beams = {name: _ids(search.width) for name in ("words", "parents")}
        beams |= {n: thought[f"{graph}_{n}"].repeat(search.width, 1) for n in Draft._fields}
        graphs[graph] = trace(_Step(network, graph), beams, ["logs", *CARRIED.values()])
    return graphs


def _ids(*shape: int) -> Tensor:
    return torch.zeros(shape, dtype=torch.long)
