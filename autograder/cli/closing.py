"""What a command that has brought an output folder up to date says last. It leaves out what is no news."""

from pathlib import Path

import typer

from autograder.batch.runner import Batch
from autograder.cli.shared import console
from autograder.reports.terminal import print_summary, say


def print_closing(batch: Batch, out: Path) -> None:
    screen = console()
    print_summary(screen, batch.results, batch.assignments, batch.before)
    if batch.reused and not batch.before:
        say(screen, f"{batch.reused} had the same code as work already graded, and were not run again.")
    for notice in batch.new_notices:
        say(screen, notice, "yellow")
    if batch.before and not batch.has_moves:
        say(screen, "No total moved.")
    if batch.graded or not batch.before:
        say(screen, batch.protections)
    say(screen, f"Open {out / 'index.html'}")
    if batch.our_faults:
        say(screen, f"Some tests could not be run on {batch.our_faults}; those points stay open. See the review list.")
    if batch.ungraded or any(check.broke for result in batch.results for check in result.checks):
        raise typer.Exit(1)
