"""What the commands that test an agent show in the same way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.progress import Progress

from voiceflow.cli.files import printable
from voiceflow.evals.junit import failure_lines
from voiceflow.evals.results import ScenarioResult


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[], None]]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)


def print_verdict(word: str, subject: str, colour: str) -> None:
    typer.echo(f"{typer.style(word, fg=colour, bold=True)}  {printable(subject)}")


def print_detail(*lines: str) -> None:
    for line in lines:
        typer.echo(f"      {printable(line)}")


def print_result(result: ScenarioResult) -> None:
    share = f" ({result.failed_runs} of {result.runs} runs failed)" if result.runs > 1 and not result.passed else ""
    print_verdict("PASS" if result.passed else "FAIL", result.name + share, "green" if result.passed else "red")
    for failure in result.failures:
        print_detail(*failure_lines(failure))
