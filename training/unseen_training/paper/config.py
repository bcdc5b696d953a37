"""The switches of the paper's networks. `configs/paper.yaml` explains them."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PositiveInt, ValidationError, model_validator

from unseen.dialog.messages import MAX_QUESTIONS
from unseen.errors import UnseenError, first_problem
from unseen.qbot.paper.search import Search
from unseen.qbot.paper.words import DESCRIPTION_WORDS, QUESTION_WORDS
from unseen_training.config import Schedule

ROUNDS = MAX_QUESTIONS

# Table V and section IV-B2.
HISTORY_SIZE = CAPTION_SIZE = AUDIO_VISUAL_SIZE = 256
SENTENCE_SIZE = VISUAL_SIZE = 128
FRAMES = 4


class Inference(BaseModel):
    beam_width: int = Field(ge=1, le=20)
    novelty: float = Field(ge=0)
    clusters: PositiveInt
    glove: str | None
    test_candidates: Literal["split", "train", "paired"]
    answers: Literal["a_bot", "recorded"]
    given_rounds: list[Annotated[int, Field(ge=0, le=ROUNDS)]] = Field(min_length=1)
    shuffled: bool

    @property
    def description_search(self) -> Search:
        return Search(DESCRIPTION_WORDS, self.beam_width)

    @property
    def question_search(self) -> Search:
        return Search(QUESTION_WORDS, novelty=self.novelty)


class PaperConfig(Schedule, Inference):
    setting: Literal["generative", "discriminative", "baseline", "a_bot"]

    maps: Literal["none", "ends", "all"]
    frames: bool
    sound: bool
    caption: bool
    a_bot_history: bool

    attention: Literal["mm", "im", "none"]
    audio_visual_lstm: bool
    dynamic_history: bool
    shortcuts: bool
    word_size: PositiveInt
    fewest_uses: PositiveInt
    dropout: float = Field(ge=0, lt=1)

    imitation: float = Field(ge=0)
    imitated_share: float = Field(gt=0, le=1)
    internal_loss: float = Field(ge=0, lt=1)
    candidates: int = Field(ge=2 * ROUNDS)
    last_epochs: int = Field(ge=0)

    @property
    def cooperative(self) -> bool:
        return self.setting in ("generative", "discriminative")

    @property
    def map_count(self) -> int:
        return {"none": 0, "ends": 2, "all": FRAMES}[self.maps]

    def switched(self, switches: Mapping[str, object]) -> "PaperConfig":
        """For a trained model. A training's own file will do, as it changes nothing else."""
        try:
            config = PaperConfig.model_validate(self.model_dump() | dict(switches))
        except ValidationError as error:
            raise UnseenError(first_problem(error)) from None
        for key in switches.keys() - Inference.model_fields.keys():
            if getattr(config, key) != (trained := getattr(self, key)):
                raise UnseenError(f"the run was trained with {key}: {trained}; train another")
        return config

    def rate_share(self, step: int) -> float:
        """The paper's rate does not decay."""
        return min(1.0, step / max(1, self.warmup_steps))

    @model_validator(mode="after")
    def _check(self) -> "PaperConfig":
        if self.setting == "a_bot" and not (self.frames or self.sound):
            raise ValueError("A-BOT describes from frames or sound; turn one of them on")
        if self.answers == "recorded" and self.setting != "discriminative":
            raise ValueError("only the discriminative setting's questions have recorded answers")
        return self
