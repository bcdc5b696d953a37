"""Train the caption style: its word lists, its question policy, and then its describer."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
import yaml
from accelerate import Accelerator
from pydantic import Field, NonNegativeInt, PositiveInt, TypeAdapter
from torch import Tensor, nn
from torch.nn import functional as F

from unseen.dialog.messages import MAX_QUESTIONS
from unseen.files.records import to_json
from unseen.qbot.caption.bank import Bank
from unseen.qbot.caption.evidence import Listener
from unseen.qbot.caption.vocabulary import END, Vocabulary
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import split_words, texts
from unseen_training.config import LoopConfig
from unseen_training.data.avsd import load_dialogs
from unseen_training.loop import save, with_progress
from unseen_training.qbot.examples import (
    Commentaries,
    Example,
    turns_of,
)
from unseen_training.qbot.network import DescriberNetwork, from_t5
from unseen_training.qbot.policy_fit import Rehearsal, fit_policy
from unseen_training.qbot.word_lists import build_word_lists, cut_vocabulary

QUESTIONS = Path(__file__).with_name("questions.yaml")
_PAD_TO = 8  # few distinct shapes keep the CPU's bfloat16 kernels cached
_IMPORTANCE_WEIGHT = 4.0  # against the loss of a written token
_UNLABELLED = -1.0

Tokens = tuple[list[int], list[int], list[tuple[int, float, float]]]


class QBotConfig(LoopConfig):
    encoder_layers: list[NonNegativeInt] = Field(min_length=1)
    decoder_layers: list[NonNegativeInt] = Field(min_length=1)
    dropout: float = Field(ge=0, lt=1)
    tokens: int = Field(ge=100)
    written_tokens: int = Field(ge=100)
    commentaries: PositiveInt
    mean_questions: float = Field(ge=1, le=MAX_QUESTIONS)


class Objective(nn.Module):
    def __init__(self, network: DescriberNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *batches: Tensor) -> Tensor:
        """The loss over several batches, each of prompts, targets and worths."""
        writing, weighing = [], []
        for start in range(0, len(batches), 3):
            prompts, targets, importance = batches[start : start + 3]
            probabilities, logits = self.network(prompts, targets)
            writing.append(-torch.log(probabilities + 1e-9)[targets != 0])
            losses = F.binary_cross_entropy_with_logits(logits, importance, reduction="none")
            weighing.append(losses[importance != _UNLABELLED])
        return torch.cat(writing).mean() + _IMPORTANCE_WEIGHT * torch.cat(weighing).mean()


class QBotTask:
    def __init__(self, config: QBotConfig, data: Path, out: Path, accelerator: Accelerator) -> None:
        self._config, self._device = config, accelerator.device
        keys = {"seed", "pretrained", "tokens", "commentaries", "mean_questions"}
        recipe = f"{data.resolve()} {config.model_dump_json(include=keys)}".encode()
        path = out / f"text-{hashlib.sha256(recipe + QUESTIONS.read_bytes()).hexdigest()[:8]}.pt"
        if accelerator.is_main_process and not path.exists():
            save(prepare(config, data), path)
        accelerator.wait_for_everyone()
        self._text = torch.load(path, weights_only=True)
        self._network = from_t5(
            config.pretrained,
            self._text["rows"],
            config.written_tokens,
            config.encoder_layers,
            config.decoder_layers,
            config.dropout,
        )
        self.objective: nn.Module = Objective(self._network)

    def parameter_groups(self) -> list[dict[str, Any]]:
        """T5's weights differ a hundredfold in size, so each moves in proportion to its own."""
        return [
            {
                "params": [p],
                "lr": self._config.learning_rate * max(0.1, float(p.data.square().mean().sqrt())),
            }
            for p in self._network.parameters()
        ]

    def batch(self, rng: np.random.Generator) -> tuple[Tensor, ...]:
        # The examples are sorted by length, so neighbours need little padding.
        examples, size = self._text["commentaries"], self._config.batch_size
        centre = rng.integers(len(examples))
        near = np.clip(centre + rng.integers(-20 * size, 20 * size, size), 0, len(examples) - 1)
        return tuple(_padded([examples[index] for index in near]))

    def validate(self) -> float:
        """Minus the loss on the validation dialogs."""
        examples = self._text["validation"]
        batches = (_padded(examples[i : i + 16]) for i in range(0, len(examples), 16))
        return -float(self.objective(*(part.to(self._device) for b in batches for part in b)))

    def snapshot(self) -> dict[str, Any]:
        return {
            "shape": asdict(self._network.shape),
            "files": self._text["files"],
            "weights": self._network.state_dict(),
        }


def prepare(config: QBotConfig, data: Path) -> dict[str, Any]:
    """All that comes before the describer: its text files, and its examples as tokens."""
    training, validation = load_dialogs(data, "train"), load_dialogs(data, "valid")
    bank = TypeAdapter(Bank).validate_python(yaml.safe_load(QUESTIONS.read_bytes()))
    written = _count(text for r in training for text in (r.summary, r.caption))
    read = written + _count(f"{t.question} {t.answer}" for r in training for t in r.dialog)
    lists = build_word_lists(read)
    listener = Listener(Lexicon(lists), remembered_turns=2000)
    # A yes to "Did you...?" needs a past tense that the prompt does not hold.
    written.update({verb.split()[2]: 5 for verb in lists.verbs[:400]})
    vocabulary, rows = cut_vocabulary(config.pretrained, written, read, config.tokens)

    rehearsal = Rehearsal(bank, listener, [*training, *validation])
    policy = fit_policy(rehearsal, training, validation, config.mean_questions, config.seed)

    rng = random.Random(config.seed)
    commentaries = Commentaries(bank, listener, vocabulary, rehearsal)
    stream = commentaries.stream(training, policy, rng)
    examples = (next(stream) for _ in with_progress(range(config.commentaries), "Writing examples"))
    encoded = _encoded(examples, vocabulary)
    held_out = (
        commentaries.example(turns, None, recording.summary)
        for recording in validation
        for turns in (
            turns_of([("", turn.answer) for turn in recording.dialog]),
            rehearsal.dialog(recording, policy, MAX_QUESTIONS, 0.0, rng),
        )
    )
    files = {
        "tokenizer.json": vocabulary.tokenizer_json,
        "lexicon.json": to_json(lists).decode(),
        "questions.json": to_json(bank).decode(),
        "policy.json": to_json(policy.weights).decode(),
    }
    return {
        "commentaries": encoded,
        "validation": _encoded(filter(None, held_out), vocabulary),
        "rows": rows,
        "files": files,
    }


def _count(lines: Iterable[str]) -> Counter[str]:
    return Counter(text for line in lines for text in texts(split_words(line)))


def _encoded(examples: Iterable[Example], vocabulary: Vocabulary) -> list[Tokens]:
    encoded = [
        ([*vocabulary.encode(prompt), END], [*vocabulary.encode(target), END], list(importance))
        for prompt, target, importance in examples
    ]
    return sorted(encoded, key=lambda example: len(example[0]))


def _padded(examples: Sequence[Tokens]) -> list[Tensor]:
    *token_rows, labels = zip(*examples, strict=True)
    tensors = []
    for rows in token_rows:
        length = -(-max(map(len, rows)) // _PAD_TO) * _PAD_TO
        tensors.append(torch.tensor([row + [0] * (length - len(row)) for row in rows]))
    importance = np.full((*tensors[0].shape, 2), _UNLABELLED, np.float32)
    for row, labelled in zip(importance, labels, strict=True):
        for token, *values in labelled:
            row[token] = values
    return [*tensors, torch.from_numpy(importance)]
