"""Train the tagger."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from pydantic import Field, PositiveInt
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from torch import Tensor, nn
from torch.nn import functional as F

from unseen.qbot.diary.labels import ANSWER_LABELS, FACTS, WORD_LABELS, columns
from unseen.qbot.diary.tokens import MOST_ANSWER_TOKENS, MOST_TOKENS, SPECIAL, Tokens
from unseen.qbot.diary.typed import split_typed
from unseen_training.config import LoopConfig
from unseen_training.pretrained import pretrained_file
from unseen_training.tagger.corpus import Corpus, load_corpus
from unseen_training.tagger.example import Example
from unseen_training.tagger.network import TaggerNetwork, from_bert
from unseen_training.tagger.typing_noise import retyped

_UNKNOWN = -100
_PAD_TO = 4  # few distinct shapes keep the CPU's bfloat16 kernels cached
_GROUPS = 3  # of like length in a batch, so that little is padding
_TENSORS = 5  # for each group
_HEAD_RATE = 10  # times that of the pretrained layers
_FACT_WEIGHT = 6.0


class TaggerConfig(LoopConfig):
    teacher: str
    layer_decay: float = Field(gt=0, le=1)
    dropout: float = Field(ge=0, lt=1)
    tokens: int = Field(ge=300)
    indirect_answers: PositiveInt
    made_up_answers: PositiveInt | None


class Objective(nn.Module):
    def __init__(self, network: TaggerNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *groups: Tensor) -> Tensor:
        words, answers, facts = [], [], []
        for start in range(0, len(groups), _TENSORS):
            tokens, parts, word_labels, answer_labels, fact_labels = groups[start:][:_TENSORS]
            word, answer, fact = self.network.logits(tokens, parts, (tokens == 0).float())
            words.append(_losses(word, word_labels, WORD_LABELS))
            answers.append(_losses(answer, answer_labels, ANSWER_LABELS))
            known = fact_labels != _UNKNOWN
            losses = F.binary_cross_entropy_with_logits(
                fact.float()[known], fact_labels[known].float(), reduction="none"
            )
            facts.append(losses)
        weights = 2 * len(WORD_LABELS), 1.0, _FACT_WEIGHT
        means = (torch.cat(part).mean().nan_to_num() for part in (words, answers, facts))
        return torch.stack([w * mean for w, mean in zip(weights, means, strict=True)]).sum()


def _losses(logits: Tensor, targets: Tensor, labels: dict[str, tuple[str, ...]]) -> Tensor:
    losses = []
    for target, span in zip(targets.unbind(-1), columns(labels).values(), strict=True):
        known = target != _UNKNOWN
        losses.append(
            F.cross_entropy(logits[..., span][known].float(), target[known], reduction="none")
        )
    return torch.cat(losses)


class TaggerTask:
    def __init__(
        self, config: TaggerConfig, data: Path, out: Path, accelerator: Accelerator
    ) -> None:
        self._config, self._device = config, accelerator.device
        cache = out / f"parses-{Path(config.teacher).name}.spacy"
        with accelerator.main_process_first():
            self._corpus, held_out = (
                load_corpus(
                    data,
                    split,
                    config.teacher,
                    cache,
                    config.indirect_answers,
                    config.made_up_answers,
                )
                for split in ("train", "valid")
            )
        self._tokenizer, rows = _cut_vocabulary(config.pretrained, self._corpus, config.tokens)
        self._network = from_bert(config.pretrained, rows, config.dropout)
        self._tokens = Tokens(self._tokenizer)
        rng = random.Random(config.seed)
        self._validation = [retyped(example, rng) for example in held_out.examples()]
        self.objective: nn.Module = Objective(self._network)

    def parameter_groups(self) -> list[dict[str, Any]]:
        """Lower layers move less and the word vectors not at all, which keeps rare words' sense."""
        network, rate = self._network, self._config.learning_rate
        network.tokens.requires_grad_(False)
        lowest = nn.ModuleList([network.positions, network.parts, network.norm])
        heads = nn.ModuleList([network.word_head, network.answer_head, network.fact_head])
        layers = [*reversed(network.blocks), lowest]
        return [{"params": heads.parameters(), "lr": _HEAD_RATE * rate}] + [
            {"params": layer.parameters(), "lr": rate * self._config.layer_decay**depth}
            for depth, layer in enumerate(layers)
        ]

    def batch(self, rng: np.random.Generator) -> tuple[Tensor, ...]:
        chooser = random.Random(int(rng.integers(2**63)))
        examples = [self._corpus.draw(chooser) for _ in range(self._config.batch_size)]
        return self._tensors(examples, _GROUPS)

    def validate(self) -> float:
        """Minus the loss on held-out answers."""
        groups = self._tensors(self._validation, 1 + len(self._validation) // 64)
        return -float(self.objective(*(tensor.to(self._device) for tensor in groups)))

    def snapshot(self) -> dict[str, Any]:
        return {
            "shape": asdict(self._network.shape),
            "tokenizer": self._tokenizer,
            "weights": self._network.state_dict(),
        }

    def _tensors(self, examples: Sequence[Example], groups: int) -> tuple[Tensor, ...]:
        prompts = [
            (self._tokens.prompt(split_typed(e.question), [m.word for m in e.words]), e)
            for e in examples
        ]
        prompts = [(p, e) for p, e in prompts if p.parts.count(0) <= MOST_ANSWER_TOKENS]
        prompts.sort(key=lambda pair: len(pair[0].tokens))
        tensors = []
        for indices in filter(len, np.array_split(np.arange(len(prompts)), groups)):
            length = -(-len(prompts[indices[-1]][0].tokens) // _PAD_TO) * _PAD_TO
            tokens, parts = np.zeros((2, len(indices), min(length, MOST_TOKENS)), int)
            words = np.full((*tokens.shape, len(WORD_LABELS)), _UNKNOWN)
            answers, facts = [], []
            for row, (prompt, example) in enumerate(prompts[index] for index in indices):
                tokens[row, : len(prompt.tokens)] = prompt.tokens
                parts[row, : len(prompt.tokens)] = prompt.parts
                words[row, prompt.starts] = [_ids(m.labels, WORD_LABELS) for m in example.words]
                answers.append([_ids(example.labels, ANSWER_LABELS)])
                facts.append([[int(example.facts.get(fact, _UNKNOWN)) for fact in FACTS]])
            tensors += [torch.tensor(np.array(a)) for a in (tokens, parts, words, answers, facts)]
        return tuple(tensors)


def _ids(given: dict[str, str], labels: dict[str, tuple[str, ...]]) -> list[int]:
    return [values.index(given[n]) if n in given else _UNKNOWN for n, values in labels.items()]


def _cut_vocabulary(pretrained: str, corpus: Corpus, size: int) -> tuple[str, list[int]]:
    """A tokenizer with the tokens that matter most, and each one's row in the original."""
    source = pretrained_file(pretrained, "tokenizer.json").read_text(encoding="utf-8")
    rows: dict[str, int] = json.loads(source)["model"]["vocab"]
    pieces, original = {row: piece for piece, row in rows.items()}, Tokens(source)
    counts: Counter[int] = Counter()
    for examples, weight in ((corpus.examples(), 1), (corpus.made_up + corpus.symptoms, 3)):
        words = Counter(marked.word.text for example in examples for marked in example.words)
        for word, count in words.items():
            counts.update(dict.fromkeys(original.of(word), weight * count))
    # Single characters always stay, so that any word can be spelled.
    characters = (r for p, r in rows.items() if len(p.removeprefix("##")) == 1 and p.isascii())
    by_use = sorted(counts, key=lambda row: (-counts[row], row))
    kept = list(dict.fromkeys(chain((rows[piece] for piece in SPECIAL), characters, by_use)))[:size]
    table = {pieces[row]: index for index, row in enumerate(kept)}
    return Tokenizer(WordPiece(table, unk_token=SPECIAL[1])).to_str(), kept
