"""Times the commands that an instructor runs before the work comes in."""

from functools import partial

from benchmarks.speed.race import Race
from benchmarks.speed.versions import Cost, Version

GAMES = ("poker", "blackjack", "connect4", "showdown")  # the assignments that both versions have


def _highcard(arguments: tuple[str, ...], version: Version) -> Cost:
    return version.run("highcard", *arguments, cwd=version.new_folder())


def release(race: Race) -> None:
    race.compare("poker", partial(_highcard, ("release", "poker")), 5)
    race.compare("the four games", partial(_highcard, ("release", *GAMES)), 3)


def verify(race: Race) -> None:
    race.compare("the four games, --quick", partial(_highcard, ("verify", "--quick", *GAMES)), 3)
    for game in GAMES[: race.size(len(GAMES))]:
        race.compare(f"{game}, with its mutants", partial(_highcard, ("verify", game)), 1)


def handbook(race: Race) -> None:
    race.compare("the students' site", partial(_highcard, ("handbook",)), 3)
    race.compare("with --staff and --browser", partial(_highcard, ("handbook", "--staff", "--browser")), 3)
