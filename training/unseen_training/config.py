"""Training settings: a YAML file laid over the packaged recipe."""

from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from unseen.errors import UnseenError, first_problem

RECIPES = Path(__file__).parent / "configs"


class Schedule(BaseModel):
    """The keys that every model's recipe has; `configs/` explains them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = Field(ge=0)
    bfloat16: bool
    steps: PositiveInt
    warmup_steps: int = Field(ge=0)
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: float = Field(ge=0)
    averaged_steps: PositiveInt
    validate_every: PositiveInt
    patience: PositiveInt

    def rate_share(self, step: int) -> float:
        """Linear warm-up, then linear decay."""
        return min(1.0, step / max(1, self.warmup_steps)) * (1 - (step - 1) / self.steps)


class LoopConfig(Schedule):
    """For a model that starts from a pretrained one."""

    pretrained: str


Config = TypeVar("Config", bound=Schedule)


def load_config(
    kind: type[Config], recipe: str, overrides: Path | None = None, /, **switches: object
) -> Config:
    """The packaged `recipe`, its keys replaced by `switches`, then by the `overrides` file."""
    settings = (
        read_settings(RECIPES / f"{recipe}.yaml")
        | switches
        | (read_settings(overrides) if overrides else {})
    )
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        raise UnseenError(f"{overrides}: {first_problem(error)}") from None


def read_settings(path: Path) -> dict[str, object]:
    try:
        settings = yaml.safe_load(text := path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise UnseenError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict):
        raise UnseenError(f"{path} must hold `key: value` lines")
    seen = set()
    document = yaml.compose(text)
    for key, _ in document.value if document and settings else ():
        if key.value in seen:
            raise UnseenError(f"{path}: line {key.start_mark.line + 1} repeats {key.value}")
        seen.add(key.value)
    return settings
