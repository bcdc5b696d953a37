"""What turns an agent's thought into a sentence: by writing it, or by picking it (III-B1)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from unseen.qbot.paper.search import Ids, Search
from unseen.qbot.paper.words import END, START, UNKNOWN, Sentence
from unseen_training.paper.attention import HIDDEN
from unseen_training.paper.config import SENTENCE_SIZE, PaperConfig
from unseen_training.paper.encoder import Encoder
from unseen_training.paper.linear import Linear, linear
from unseen_training.paper.lstm import Lstm, Packed, State


class Thought(NamedTuple):
    """Each tensor is [dialog, view, channel], or [row, channel] once taken."""

    context: Tensor
    """The attended text."""
    state: State | None
    """From the visual or the audio-visual LSTM."""

    def take(self, dialogs: Tensor | slice = slice(None), views: Tensor | int = 0) -> "Thought":
        state = self.state and (self.state[0][dialogs, views], self.state[1][dialogs, views])
        return Thought(self.context[dialogs, views], state)


class Draft(NamedTuple):
    """A generator between two words. Each tensor is [row, channel]."""

    hidden: Tensor
    cell: Tensor
    gates: Tensor
    """The context's part of the gates, which is the same at each word."""
    direct: Tensor
    """And its part of the output."""


class Generator(nn.Module):
    """The description generator, and both decoders of the generative setting."""

    def __init__(
        self, embedding: nn.Embedding, size: int, context: int, state: int, config: PaperConfig
    ) -> None:
        """`state` is the size of the state that it starts from, or 0."""
        super().__init__()
        self.embedding, self.dropout = embedding, nn.Dropout(config.dropout)
        self.lstm = Lstm(config.word_size, size)
        self.condition = Linear(context, 4 * size, bias=False)
        self.widen = Linear(state, size) if state not in (0, size) else nn.Identity()
        self.output = Linear(size, config.word_size)
        self.shortcut = Linear(context, config.word_size) if config.shortcuts else None
        # Words are numbered by frequency, so Zipf's law saves the first epoch.
        self.word_bias = nn.Parameter(-torch.arange(1, embedding.num_embeddings + 1).log())
        unsaid = torch.zeros(embedding.num_embeddings)
        unsaid[[START, UNKNOWN]] = HIDDEN
        self.unsaid = nn.Buffer(unsaid)

    def begin(self, thought: Thought) -> Draft:
        context = self.dropout(thought.context)
        gates = self.condition(context)
        hidden, cell = map(self.widen, thought.state) if thought.state else self.lstm.at_rest(gates)
        direct = self.shortcut(context) if self.shortcut else torch.zeros_like(gates[:, :1])
        return Draft(hidden, cell, gates, direct)

    def step(self, words: Tensor, draft: Draft) -> tuple[Tensor, Draft]:
        """Log-probabilities [row, word] of the word after `words`."""
        gates = self.lstm.gates(self.embedding(words)) + draft.gates
        hidden, cell = self.lstm.step(gates, (draft.hidden, draft.cell))
        logits = self._logits(hidden, draft.direct).float() + self.unsaid
        return logits.log_softmax(-1), Draft(hidden, cell, draft.gates, draft.direct)

    def loss(self, thought: Thought, sentences: Sequence[Sentence]) -> Tensor:
        """The cross-entropy of each word."""
        draft = self.begin(thought)
        packed = Packed([(START, *sentence) for sentence in sentences], draft.gates.device)
        vectors = self.dropout(self.embedding(packed.words))
        gates = self.lstm.gates(vectors) + draft.gates.index_select(0, packed.owners)
        hidden = self.lstm.run(gates, packed, (draft.hidden, draft.cell))
        logits = self._logits(self.dropout(hidden), draft.direct.index_select(0, packed.owners))
        targets = packed.arrange([(*sentence, END) for sentence in sentences])
        return F.cross_entropy(logits, targets, reduction="none")

    def write(
        self, thought: Thought, search: Search, earlier: Sequence[Sequence[Sentence]] = ()
    ) -> list[Sentence]:
        draft = self.begin(thought)

        def step(words: Ids, parents: Ids, count: int) -> tuple[NDArray[np.float32], Ids]:
            nonlocal draft
            ids, rows = (torch.from_numpy(a).to(draft.gates.device) for a in (words, parents))
            logs, draft = self.step(ids, Draft(*(part.index_select(0, rows) for part in draft)))
            likeliest = logs.topk(count)
            return likeliest.values.cpu().numpy(), likeliest.indices.cpu().numpy()

        return search.run(step, earlier or [()] * len(thought.context))

    def _logits(self, hidden: Tensor, direct: Tensor) -> Tensor:
        scaled = (self.output(hidden) + direct) * self.embedding.embedding_dim**-0.25
        return linear(scaled, self.embedding.weight, self.word_bias)


class Selector(nn.Module):
    """A decoder of the discriminative setting: a candidate's score is its product with `query`."""

    def __init__(
        self, embedding: nn.Embedding, context: int, state: int, config: PaperConfig
    ) -> None:
        super().__init__()
        self.candidates = Encoder(embedding, SENTENCE_SIZE, config)
        self.linear = Linear(context + state, SENTENCE_SIZE)
        self.dropout = nn.Dropout(config.dropout)

    def query(self, thought: Thought) -> Tensor:
        parts = [thought.context, thought.state[0]] if thought.state else [thought.context]
        return self.linear(self.dropout(torch.cat(parts, -1)))
