"""Runs the contenders in turn, and prints their medians."""

import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.speed.versions import Cost, Version

Timer = Callable[[], Cost]


@dataclass(frozen=True)
class Race:
    before: Version
    now: Version
    scale: float
    runs: int | None  # else each case has its own number
    courses: list[Path]

    @property
    def versions(self) -> tuple[Version, Version]:
        return self.before, self.now

    def size(self, usual: int) -> int:
        return max(2, round(usual * self.scale))

    def compare(self, title: str, timed: Callable[[Version], Cost], runs: int) -> None:
        self.between(title, {version.name: partial(timed, version) for version in self.versions}, runs)

    def between(self, title: str, timers: Mapping[str, Timer], runs: int) -> None:
        """The ratio is of the first's time to the last's. They swap places in each run, as a machine's speed drifts."""
        costs: dict[str, list[Cost]] = {name: [] for name in timers}
        for run in range(self.runs or runs):
            for name in reversed([*timers]) if run % 2 else timers:
                costs[name].append(timers[name]())
        medians = [_median(taken) for taken in costs.values()]
        print(f"  {title}{_ratio(medians[0], medians[-1]) if len(medians) > 1 else ''}")
        for (name, taken), median in zip(costs.items(), medians, strict=True):
            print(f"    {name:10}{_describe(median, [cost.wall for cost in taken])}", flush=True)


def _median(costs: list[Cost]) -> Cost:
    cpu = [cost.cpu for cost in costs if cost.cpu is not None]
    megabytes = max((cost.megabytes for cost in costs if cost.megabytes), default=None)
    wall = statistics.median(cost.wall for cost in costs)
    return Cost(wall, statistics.median(cpu) if cpu else None, megabytes, costs[-1].note)


def _ratio(first: Cost, last: Cost) -> str:
    in_cpu = f", and {first.cpu / last.cpu:.2f} in CPU" if first.cpu and last.cpu else ""
    return f": {first.wall / last.wall:.2f} times as fast{in_cpu}"


def _describe(median: Cost, walls: list[float]) -> str:
    spread = f"{len(walls)} runs, {min(walls):.2f} to {max(walls):.2f}" if len(walls) > 1 else "1 run"
    facts = [f"{median.wall:7.2f} s ({spread})"]
    if median.cpu is not None:
        facts.append(f"{median.cpu:.2f} s of CPU")
    if median.megabytes:
        facts.append(f"{median.megabytes:.0f} MB")
    if median.note:
        facts.append(median.note)
    return "; ".join(facts)
