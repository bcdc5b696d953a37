"""The training loop of every model: seeds, ranks, checkpoints and early stopping."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from rich.console import Console
from rich.progress import track
from torch import nn
from torch.optim.swa_utils import AveragedModel

from unseen.errors import UnseenError
from unseen_training.config import Schedule

CHECKPOINT = "checkpoint.pt"
BEST = "best.pt"
# A resumed run may be told to go on for longer, but not to become another run.
_MAY_CHANGE = {"steps", "patience", "validate_every"}

console = Console(stderr=True)
Item = TypeVar("Item")


class Task(Protocol):
    """What differs between models."""

    @property
    def objective(self) -> nn.Module:
        """Called on a batch, it returns the loss."""

    def parameter_groups(self) -> list[dict[str, Any]]: ...

    def batch(self, rng: np.random.Generator) -> tuple[Any, ...]:
        """Tensors, or other things that move with `.to(device)`."""

    def validate(self) -> float:
        """A score on held-out data; higher is better."""

    def snapshot(self) -> dict[str, Any]:
        """All that `unseen export` needs to rebuild the model."""


@dataclass
class History:
    step: int = 0
    best_step: int = 0
    best_score: float = float("-inf")
    validations: list[dict[str, float]] = field(default_factory=list)

    def stale_validations(self) -> int:
        return sum(entry["step"] > self.best_step for entry in self.validations)


def with_progress(items: Iterable[Item], label: str, show: bool = True) -> Iterable[Item]:
    return track(items, label, console=console, disable=not show)


def fit(make_task: Callable[[Accelerator], Task], config: Schedule, out: Path) -> History:
    """Train into `out`, going on from its checkpoint if it has one."""
    precision = "bf16" if config.bfloat16 and has_bfloat16() else "no"
    accelerator = Accelerator(mixed_precision=precision, cpu=not torch.cuda.is_available())
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = _read_checkpoint(out / CHECKPOINT, config)
    torch.manual_seed(config.seed)
    task = make_task(accelerator)
    task.objective.to(accelerator.device)
    optimizer = torch.optim.AdamW(
        task.parameter_groups(), config.learning_rate, weight_decay=config.weight_decay, fused=True
    )
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    history = History()
    average = _running_mean(task.objective, config.averaged_steps)
    means = [parameter for parameter in average.parameters() if parameter.requires_grad]
    if checkpoint:
        task.objective.load_state_dict(checkpoint["model"])
        for mean, saved in zip(means, checkpoint["average"], strict=True):
            mean.data.copy_(saved)
        optimizer.load_state_dict(checkpoint["optimizer"])
        history = History(**checkpoint["history"])
        average.n_averaged.fill_(history.step)
        console.print(f"Resuming at step {history.step}")
    objective = accelerator.prepare_model(task.objective)

    losses = []
    steps = range(history.step + 1, config.steps + 1)
    for step in with_progress(steps, "Training", accelerator.is_main_process):
        if history.stale_validations() >= config.patience:
            console.print(f"Stopping early: no gain since step {history.best_step}")
            break
        # Seeding each step makes a resumed run equal to one that never stopped.
        rng = np.random.default_rng([config.seed, step, accelerator.process_index])
        torch.manual_seed(rng.integers(2**63))
        for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak * config.rate_share(step)
        objective.train()
        loss = objective(*(part.to(accelerator.device) for part in task.batch(rng)))
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(objective.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        average.update_parameters(task.objective)
        losses.append(loss.item())
        history.step = step
        if step % config.validate_every == 0 or step == config.steps:
            with _holding(task.objective, average.module):
                _validate(task, accelerator, history, float(np.mean(losses)))
                if accelerator.is_main_process and history.best_step == step:
                    ranks = accelerator.num_processes
                    run = {"step": step, "validation": history.best_score, "ranks": ranks}
                    save(task.snapshot() | {"training": config.model_dump() | run}, out / BEST)
            losses.clear()
            if accelerator.is_main_process:
                state = {
                    "config": config.model_dump(),
                    "model": task.objective.state_dict(),
                    "average": [mean.data for mean in means],
                    "optimizer": optimizer.state_dict(),
                    "history": asdict(history),
                }
                save(state, out / CHECKPOINT)
                (out / "history.json").write_text(json.dumps(asdict(history), indent=1))
    accelerator.end_training()
    return history


def has_bfloat16() -> bool:
    """In hardware: emulated bfloat16 is many times slower than float32."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    abilities = torch.cpu.get_capabilities()
    return any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def _running_mean(model: nn.Module, steps: int) -> AveragedModel:
    """Of about the last `steps` weights, which generalises better than those of any one step."""

    def blend(mean: torch.Tensor, newest: torch.Tensor, count: torch.Tensor | int) -> torch.Tensor:
        # A short memory at first, so that the untrained start is soon forgotten.
        return mean.lerp(newest, 1 / min(steps, 1 + (int(count) + 1) / 4))

    return AveragedModel(model, avg_fn=blend)


@contextmanager
def _holding(model: nn.Module, other: nn.Module) -> Iterator[None]:
    """`model` has the weights of `other` for the length of the block."""
    own = deepcopy(model.state_dict())
    model.load_state_dict(other.state_dict())
    yield
    model.load_state_dict(own)


def _validate(task: Task, accelerator: Accelerator, history: History, loss: float) -> None:
    task.objective.eval()
    score = 0.0
    if accelerator.is_main_process:
        with torch.no_grad(), accelerator.autocast():
            score = task.validate()
        console.print(f"step {history.step}: loss {loss:.3f}, validation {score:.3f}")
    # One score for all ranks, so that they stop together.
    (score,) = broadcast_object_list([score])
    history.validations.append({"step": history.step, "loss": loss, "score": score})
    if score > history.best_score:
        history.best_step, history.best_score = history.step, score


def save(state: object, path: Path) -> None:
    """Never leaves half a file, however the run ends."""
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


def _read_checkpoint(path: Path, config: Schedule) -> dict[str, Any] | None:
    if not path.exists():
        return None
    checkpoint: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
    for key, value in config.model_dump(exclude=_MAY_CHANGE).items():
        if (earlier := checkpoint["config"].get(key)) != value:
            raise UnseenError(
                f"{path} was trained with {key}: {earlier}, not {value}; choose another --out"
            )
    return checkpoint
