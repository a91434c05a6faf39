"""The search for copies in a term. It reads only new programs, and searches only a class that has changed."""

import contextlib
import json
import os
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.batch.cache import Cache, Stamp, stamp
from autograder.model import Assignment
from autograder.reports.similar import ListedPair, listed_pairs, write_pair_page
from autograder.similarity.pairs import Pair, Profile, pairs_in, profile_of
from autograder.similarity.programs import Program
from autograder.similarity.reference import Match
from autograder.storage import from_plain, to_json, write_atomically

PROFILES, SEARCHES = "profiles", "searches"  # in the cache: a file for each program, and for each assignment


class Page(NamedTuple):
    key: str  # of all that it shows
    stamp: Stamp


class Search(NamedTuple):
    key: str  # of all its programs
    pairs: list[ListedPair]
    pages: dict[str, Page]  # by path


class Head(NamedTuple):
    """A profile's file has this on its first line, and then the runs."""

    program: Program
    match: Match | None
    wording: str


class Copies:
    def __init__(self, out: Path, cache: Cache) -> None:
        self._out, self._cache, self._folder = out, cache, cache.folder / PROFILES
        self._classes: dict[str, dict[str, Callable[[], Program]]] = defaultdict(dict)  # by assignment, then by key

    def add(self, program: Program, assignment: Assignment) -> str:
        """Returns the key by which it can be entered, in this run or a later one."""
        key = self._key_of(program)
        if not (self._folder / key).exists():
            self._write(key, profile_of(program, assignment))
        return key

    def enter(self, assignment: str, key: str, program: Callable[[], Program]) -> None:
        """`program` is called only if the cache has lost it."""
        self._classes[assignment][key] = program

    def enter_new(self, program: Program, assignment: Assignment) -> None:
        self.enter(assignment.name, self.add(program, assignment), lambda: program)

    def search(self, course: Mapping[str, Assignment], earlier: Iterable[Program]) -> list[ListedPair]:
        """Likeliest first. It brings their pages up to date too. `earlier` is other years' work."""
        for program in earlier:
            if program.assignment in self._classes:
                self.enter_new(program, course[program.assignment])
        self._forget_others()
        pairs = [pair for name in self._classes for pair in self._pairs(course[name])]
        return sorted(pairs, key=lambda pair: (-pair.score, pair.assignment, pair.students))

    def _pairs(self, assignment: Assignment) -> list[ListedPair]:
        programs = self._classes[assignment.name]
        key = self._cache.key_of(assignment.name, sorted(programs))
        last = self._cache.read(SEARCHES, assignment.name, Search) or Search("", [], {})
        intact = {path: page for path, page in last.pages.items() if page.stamp == stamp(self._out, path)}
        if last.key == key and intact == last.pages:
            return last.pairs
        profiles = {each: self._profile(each, assignment).without_code() for each in programs}
        keys = {id(profile.program): each for each, profile in profiles.items()}

        def with_code(program: Program) -> Program:
            return program if program.reference else self._profile(keys[id(program)], assignment).program

        found = pairs_in(profiles.values(), assignment)
        listed, pages = listed_pairs(found), {}
        for pair, each in zip(found, listed, strict=True):
            if each.page:
                whole = pair._replace(first=with_code(pair.first), second=with_code(pair.second))
                pages[each.page] = self._page(whole, each.page, assignment, intact.get(each.page))
        self._cache.write(SEARCHES, assignment.name, Search(key, listed, pages))
        return listed

    def _profile(self, key: str, assignment: Assignment) -> Profile:
        return self._read(key) or self._write(key, profile_of(self._classes[assignment.name][key](), assignment))

    def _forget_others(self) -> None:
        """Drops the profiles of programs that are no longer in the term."""
        entered = {key for programs in self._classes.values() for key in programs}
        for name in set(os.listdir(self._folder) if self._folder.is_dir() else ()) - entered:
            (self._folder / name).unlink()

    def _page(self, pair: Pair, path: str, assignment: Assignment, last: Page | None) -> Page:
        shown = self._key_of(pair.first), self._key_of(pair.second), pair.score, pair.scored, sorted(pair.shared())
        key = self._cache.key_of(assignment.name, shown)
        if not (last and last.key == key):
            write_pair_page(self._out / path, pair, assignment)
        return Page(key, stamp(self._out, path))

    def _key_of(self, program: Program) -> str:
        return self._cache.key_of(program.assignment, to_json(program))

    def _write(self, key: str, profile: Profile) -> Profile:
        head = to_json(Head(profile.program, profile.match, profile.wording)).encode()
        write_atomically(self._folder / key, zlib.compress(head + b"\n" + profile.runs.tobytes(), 0))  # for its sum
        return profile

    def _read(self, key: str) -> Profile | None:
        with contextlib.suppress(OSError, ValueError, zlib.error):
            head, _, runs = zlib.decompress((self._folder / key).read_bytes()).partition(b"\n")
            program, match, wording = from_plain(Head, json.loads(head))
            return Profile(program, array("q", runs), match, wording)
        return None
