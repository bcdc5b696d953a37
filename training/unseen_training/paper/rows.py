"""The results table: each row is trained, tested and recorded by name."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from unseen.errors import UnseenError
from unseen_training.config import load_config
from unseen_training.paper.agents import load_agents
from unseen_training.paper.config import PaperConfig
from unseen_training.paper.default_qbot import score_default_qbot
from unseen_training.paper.protocol import run_cases, score
from unseen_training.paper.task import train

Switches = dict[str, Any]
Results = dict[str, dict[str, float]]

_COLUMNS = {
    "bleu1": "BLEU-1",
    "bleu2": "2",
    "bleu3": "3",
    "bleu4": "4",
    "meteor": "METEOR",
    "spice": "SPICE",
    "rouge_l": "ROUGE-L",
}


class Row(BaseModel):
    title: str = ""
    run: str | None = None
    test: Switches = {}
    paper: float | None = None
    default: str | None = None
    asks: bool = True


class Table(BaseModel):
    runs: dict[str, Switches]
    short_runs: dict[str, Switches]
    rows: dict[str, Row]

    @classmethod
    def load(cls) -> "Table":
        return cls(**yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()))

    def check(self, names: Sequence[str]) -> None:
        if unknown := [name for name in names if name not in self.rows]:
            raise UnseenError(f"there is no row {unknown[0]}; choose from {', '.join(self.rows)}")

    def measure(self, name: str, data: Path, runs: Path) -> dict[str, float]:
        row = self.rows[name]
        if row.run is None:
            return score_default_qbot(load_config(PaperConfig, "paper", **row.test), data, row.asks)
        agents = load_agents(self._trained(row.run, data, runs), row.test)
        return score(agents, run_cases(agents, data, "test", None))

    def markdown(self, results: Results) -> Iterator[str]:
        columns = {k: v for k, v in _COLUMNS.items() if any(k in r for r in results.values())}
        head = ["Row", "`NAME`", "Paper", "Ours", "Default Q-BOT", *columns.values()]
        yield _line(head)
        yield _line(["---"] * len(head))
        for name, row in self.rows.items():
            if row.run and (scores := results.get(name)):
                default = results.get(row.default or "", {}).get("cider")
                figures = [row.paper, scores["cider"], default, *map(scores.get, columns)]
                shown = ["" if figure is None else f"{figure:.1f}" for figure in figures]
                yield _line([row.title, f"`{name}`", *shown])

    def _trained(self, run: str, data: Path, runs: Path) -> Path:
        """A finished run is left as it is, and an unfinished one goes on."""
        start = self._trained("baseline", data, runs) if run in self.short_runs else None
        switches = (self.runs | self.short_runs)[run]
        train(load_config(PaperConfig, "paper", **switches), data, None, runs / run, start)
        return runs / run


def read_results(path: Path) -> Results:
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError:
        raise UnseenError(f"{path} is not JSON; name another file with --results") from None


def record(path: Path, name: str, scores: Mapping[str, float]) -> None:
    results = read_results(path) | {name: {key: round(value, 2) for key, value in scores.items()}}
    lines = ",\n".join(f"{json.dumps(row)}: {json.dumps(results[row])}" for row in sorted(results))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{{\n{lines}\n}}\n")


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
