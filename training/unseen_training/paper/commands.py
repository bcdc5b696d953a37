"""`unseen paper`. `unseen --help` loads this file, so it imports late."""

import json
from pathlib import Path
from typing import Annotated

import typer

from unseen_training.cli import Data, Features, Split, need_the_train_extra
from unseen_training.paper.features.command import features as make_features

paper = typer.Typer(
    help="Work with the paper's networks (needs the train extra).",
    no_args_is_help=True,
    callback=lambda: need_the_train_extra(),
)
paper.command("features")(make_features)

ResultsFile = Annotated[Path, typer.Option(help="The file that the rows' scores are kept in.")]
_RUNS = Path("runs/paper-rows")


@paper.command()
def test(
    run: Annotated[Path, typer.Argument(help="A folder that `unseen train paper` wrote.")],
    data: Data,
    features: Features = None,
    config: Annotated[Path | None, typer.Option(help="A YAML file of inference keys.")] = None,
    split: Annotated[Split, typer.Option(help="Tune on valid only.")] = Split.test,
    dialogs: Annotated[
        Path | None, typer.Option(help="Write each case's dialog and description to this file.")
    ] = None,
) -> None:
    """Run the paper's test protocol and print the scores as JSON."""
    from unseen_training.config import read_settings
    from unseen_training.paper.agents import load_agents
    from unseen_training.paper.protocol import run_cases, score, transcript

    agents = load_agents(run, read_settings(config) if config else {})
    outcomes = run_cases(agents, data, split.value, features)
    print(json.dumps(score(agents, outcomes), indent=1))
    if dialogs:
        dialogs.write_text(json.dumps([transcript(agents, o) for o in outcomes], indent=1))


@paper.command()
def row(
    names: Annotated[list[str], typer.Argument(help="Rows of the results table.")],
    data: Data,
    runs: Annotated[Path, typer.Option(help="The folder of the rows' runs.")] = _RUNS,
    results: ResultsFile = _RUNS / "results.json",
) -> None:
    """Train what a row of the results table needs, test it, and record its scores."""
    from unseen_training.paper.rows import Table, read_results, record

    rows = Table.load()
    rows.check(names)
    read_results(results)  # a wrong file is refused before the training, not after
    for name in names:
        scores = rows.measure(name, data, runs)
        record(results, name, scores)
        print(json.dumps({name: scores}), flush=True)


@paper.command()
def table(results: ResultsFile = _RUNS / "results.json") -> None:
    """Print the recorded rows beside the paper's, as Markdown."""
    from unseen.errors import UnseenError
    from unseen_training.paper.rows import Table, read_results

    if not (recorded := read_results(results)):
        raise UnseenError(f"{results} holds no row; run `unseen paper row` first")
    print("\n".join(Table.load().markdown(recorded)))
