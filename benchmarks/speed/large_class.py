"""Times this checkout alone on a class of 300 and one of 3,000, to see that its time grows in step."""

import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.speed.browser import chromium
from benchmarks.speed.grading import autograde
from benchmarks.speed.race import Race
from benchmarks.speed.versions import Cost, Version
from benchmarks.speed.work import mixed_class, write_zips

PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def here(race: Race) -> None:
    _both_sizes(race)


def on_dask(race: Race) -> None:
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(threads_per_worker=1, silence_logs=50, **options) as cluster:  # type: ignore[no-untyped-call]
        print("  The CPU is the main process's, without the cluster's.")
        _both_sizes(race, "--scheduler", cluster.scheduler_address)


def _both_sizes(race: Race, *options: str) -> None:
    for size in (race.size(300), race.size(3000)):
        race.between(f"{size} students", {race.now.name: partial(_grade, race.now, size, options)}, 1)


def _grade(version: Version, size: int, options: tuple[str, ...]) -> Cost:
    folder = version.new_folder()
    work = write_zips(folder / "work", version.released("poker"), mixed_class("poker", size))
    cost = autograde(version, work, folder / "grades", *options)
    page = _time_page(folder / "grades/index.html", f"student{size - 1:04}")
    shutil.rmtree(folder)
    return cost._replace(note=f"{cost.wall / size:.3f} s a student; {cost.note}; {page}")


def _time_page(path: Path, student: str) -> str:
    with chromium() as browser:
        page = browser.new_page()
        steps: dict[str, Callable[[], object]] = {
            "loads": lambda: page.goto(path.as_uri()),
            "sorts": lambda: page.click("button:text('Total')"),
            "searches": lambda: page.fill("input", student),
        }
        times = []
        for verb, step in steps.items():
            started = time.perf_counter()
            step()
            page.evaluate(PAINTED)
            times.append(f"{verb} in {time.perf_counter() - started:.2f} s")
        if page.locator(".students tbody tr:visible").count() != 1:
            raise RuntimeError(f"the search did not find {student} alone")
    return f"its class page of {path.stat().st_size / 2**20:.1f} MB {', '.join(times)}"
