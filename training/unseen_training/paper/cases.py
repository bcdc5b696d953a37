"""Dialogs as the networks read them, with what each agent may see kept apart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from unseen.errors import UnseenError
from unseen.qbot.paper.words import (
    ANSWER_WORDS,
    DESCRIPTION_WORDS,
    QUESTION_WORDS,
    SPECIAL,
    Sentence,
    Words,
    split,
)
from unseen_training.data.avsd import Recording
from unseen_training.paper.attention import HIDDEN, Modality
from unseen_training.paper.config import ROUNDS, PaperConfig
from unseen_training.paper.features.store import FeatureFolder, Features, Kind, Sources
from unseen_training.paper.history import Round


@dataclass(frozen=True)
class Video:
    recording: Recording
    rounds: tuple[Round, ...]
    caption: Sentence
    summary: Sentence


@dataclass(frozen=True)
class Witnessed:
    """A-BOT's alone. Each has a row a dialog."""

    captions: Sequence[Sentence]
    frames: Tensor | None
    sound: Modality | None

    @classmethod
    def of(
        cls, captions: Sequence[Sentence], features: Sequence[Features], device: torch.device
    ) -> "Witnessed":
        sound = None
        if tracks := [f.sound for f in features if f.sound is not None]:
            prior = pad_sequence([torch.zeros(len(track)) for track in tracks], True, HIDDEN)
            sound = Modality(pad_sequence(tracks, True).to(device), prior[:, None].to(device))
        return cls(captions, _stacked([f.frames for f in features], device), sound)


@dataclass(frozen=True)
class Batch:
    videos: Sequence[Video]
    maps: Tensor | None
    """Q-BOT's: [dialog, map, place, channel]."""
    witnessed: Witnessed


class Shelf:
    """Reads features as they are needed: the official ones take 3 GB."""

    def __init__(self, config: PaperConfig, folder: Path | None) -> None:
        self._folder, self.kinds = folder and FeatureFolder(folder), kinds_of(config)
        self.sources = self._folder.sources if self._folder else Sources()
        if self.kinds and folder is None:
            raise UnseenError(f"the model reads {' and '.join(self.kinds)}; give --features")

    def features(self, video: Video) -> Features:
        name = video.recording.image_id
        return self._folder.read(name, self.kinds) if self._folder else Features()

    def rows(self, videos: Sequence[Video]) -> dict[str, Tensor]:
        """[place or second, channel] of all these videos, for each field of `Features` in use."""
        features = [vars(self.features(video)) for video in videos]
        return {
            kind: torch.cat([each[kind].flatten(0, -2) for each in features])
            for kind, first in features[0].items()
            if first is not None
        }

    def batch(self, videos: Sequence[Video], device: torch.device) -> Batch:
        features = [self.features(video) for video in videos]
        witnessed = Witnessed.of([video.caption for video in videos], features, device)
        return Batch(videos, _stacked([f.maps for f in features], device), witnessed)


def kinds_of(config: PaperConfig) -> list[Kind]:
    wanted: dict[Kind, bool] = {
        "maps": config.maps == "ends",
        "all_maps": config.maps == "all",
        "frames": config.frames,
        "sound": config.sound,
    }
    return [kind for kind, is_wanted in wanted.items() if is_wanted]


def vocabulary(recordings: Sequence[Recording], fewest_uses: int) -> Words:
    texts = [text for r in recordings for text in (r.caption, r.summary)]
    texts += [text for r in recordings for t in r.dialog for text in (t.question, t.answer)]
    counts = Counter(word for text in texts for word in split(text))
    return Words([*SPECIAL, *(word for word, n in counts.most_common() if n >= fewest_uses)])


def read_videos(recordings: Sequence[Recording], words: Words) -> list[Video]:
    return [
        Video(
            recording,
            tuple(
                (words.encode(t.question, QUESTION_WORDS), words.encode(t.answer, ANSWER_WORDS))
                for t in recording.dialog[:ROUNDS]
            ),
            words.encode(recording.caption, DESCRIPTION_WORDS),
            words.encode(recording.summary, DESCRIPTION_WORDS),
        )
        for recording in recordings
    ]


def _stacked(tensors: Sequence[Tensor | None], device: torch.device) -> Tensor | None:
    present = [tensor for tensor in tensors if tensor is not None]
    return torch.stack(present).to(device) if present else None
