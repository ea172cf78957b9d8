#!/usr/bin/env python3
"""Kills and races real feedberg processes, and checks the tables with PyIceberg.

    scripts/soak.py --kills 200 --rounds 50
    scripts/soak.py --kills 50 --rounds 10 --catalog http://127.0.0.1:8181 -D s3.endpoint=... -D ...

It needs pyiceberg with pyarrow and sqlalchemy. It exits 1 if anything was lost, doubled or not logged, or if
replaying the change log does not give the table.
"""

import argparse
import itertools
import json
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyiceberg.catalog import Catalog, load_catalog
from pyiceberg.exceptions import NoSuchTableError
from pyiceberg.table import Table

WRITERS = 8
KILLS_PER_TABLE = 25
WINDOW = 20
PATIENCE_SECONDS = 240
MOMENTS = ("before the entries", "after the entries", "after the feed's state", "after the record")
FAULTS = (
    "failed runs", "lost rows", "doubled rows", "lost edits", "lost columns", "unlogged commits", "untrue records",
    "change log faults",
)  # fmt: skip


@dataclass(frozen=True)
class Post:
    """One version of a post. Each version lies in another day's partition."""

    key: str
    version: int = 1
    column: str = "tide"

    @property
    def title(self) -> str:
        return f"{self.key} v{self.version}"

    def markup(self) -> str:
        day = 1 + (sum(self.key.encode()) + self.version) % 5
        return (
            f"<entry><id>{self.key}</id><title>{self.title}</title><link href='https://harbour.example/{self.key}'/>"
            f"<published>2026-03-0{day}T09:00:00Z</published>"
            f"<updated>2026-04-01T{self.version // 60:02}:{self.version % 60:02}:00Z</updated>"
            f"<{self.column}>{self.title}</{self.column}></entry>"
        )


@dataclass
class Target:
    """A table that does not exist yet, and the newest version of each post that it has been given."""

    options: argparse.Namespace
    folder: Path
    name: str = field(default_factory=lambda: f"soak_{uuid.uuid4().hex[:8]}.posts")
    expected: dict[str, Post] = field(default_factory=dict)

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        place = ["--warehouse", str(self.folder / "warehouse")]
        if self.options.catalog:
            place = ["--catalog", self.options.catalog]
        properties = [f"-D{setting}" for setting in self.options.properties]
        command = [self.options.feedberg, *arguments, *place, "--table", self.name, *properties, "--json"]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def ingest(self, file: str, posts: list[Post], *flags: str) -> subprocess.Popen[str]:
        for post in posts:
            self.expected[post.key] = max(self.expected.get(post.key, post), post, key=lambda known: known.version)
        path = self.folder / file
        path.write_text(f"<feed xmlns='http://www.w3.org/2005/Atom'>{''.join(post.markup() for post in posts)}</feed>")
        return self.start("ingest", "--name", "harbour", str(path), *flags)

    def catalog(self) -> Catalog:
        if self.options.catalog:
            properties = dict(setting.split("=", 1) for setting in self.options.properties)
            # Without a region of its own, PyIceberg would ask AWS for the bucket's.
            properties.setdefault("s3.region", properties.get("client.region", "us-east-1"))
            return load_catalog("feedberg", type="rest", uri=self.options.catalog, **properties)
        return load_catalog("feedberg", type="sql", uri=f"sqlite:///{self.folder}/warehouse/catalog.db")

    def table(self, suffix: str = "") -> Table | None:
        if not self.options.catalog and not (self.folder / "warehouse" / self.name.split(".")[0]).exists():
            return None
        try:
            return self.catalog().load_table(self.name + suffix)
        except NoSuchTableError:
            return None

    def rows(self, suffix: str = "") -> list[dict[str, Any]]:
        table = self.table(suffix)
        return [] if table is None else list(table.scan().to_arrow().to_pylist())

    def commits(self) -> list[dict[str, str]]:
        """The summary of each commit that merged rows."""
        table = self.table()
        snapshots = table.snapshots() if table else []
        summaries = [dict(snapshot.summary.additional_properties) for snapshot in snapshots if snapshot.summary]
        return [summary for summary in summaries if summary["feedberg.engine"] != "upkeep"]


def finish(process: subprocess.Popen[str], tally: Counter[str]) -> None:
    _, errors = process.communicate(timeout=PATIENCE_SECONDS)
    if process.returncode != 0:
        tally["failed runs"] += 1
        print(f"exit {process.returncode}: {errors.strip()}", file=sys.stderr)


def version(row: dict[str, Any] | None) -> tuple[int, str, str] | None:
    return (row["_revision"], row["_hash"], row["_run_id"]) if row else None


def replay_faults(target: Target, tally: Counter[str], removed_outside: Collection[str] = ()) -> list[str]:
    """Applies the change log to an empty map, which must give the table. Each change must make the next revision."""
    reader = target.start("changes", "--all")
    changes = json.loads(reader.communicate(timeout=PATIENCE_SECONDS)[0])
    faults = []
    cursors = list(range(1, len(changes) + 1))
    if [change["cursor"] for change in changes] != cursors:
        faults.append("the cursors do not count up from 1")
    if sorted(row["cursor"] for row in target.rows("_changes")) != cursors:
        faults.append("the table of changes has other cursors than the command")
    replayed: dict[str, dict[str, Any]] = {}
    for change in changes:
        old, new = replayed.pop(change["id"], None), change["after"]
        if version(change["before"]) != version(old) or (change["op"] == "insert") != (old is None):
            faults.append(f"{change} does not follow {old}")
        if new:
            replayed[change["id"]] = new
            if (new["_revision"], new["_run_id"]) != (1 + (old["_revision"] if old else 0), change["run_id"]):
                faults.append(f"{change} does not make the next revision")
        elif change["op"] != "delete" and change["id"] not in removed_outside:
            faults.append(f"{change} leads to no row")
        tally[f"logged {change['op']}s replayed"] += 1
    logged = Counter((key, version(row)) for key, row in replayed.items())
    stored = Counter((row["id"], version(row)) for row in target.rows())
    faults += [f"only in the log: {row}" for row in logged - stored]
    return faults + [f"not in the log: {row}" for row in stored - logged]


def verify(target: Target, tally: Counter[str]) -> None:
    for fault in replay_faults(target, tally):
        tally["change log faults"] += 1
        print(fault, file=sys.stderr)

    rows = target.rows()
    by_key = {row["guid"]: row for row in rows}
    tally["rows checked"] += len(rows)
    tally["doubled rows"] += len(rows) - len(by_key)
    for key, post in target.expected.items():
        if key not in by_key:
            tally["lost rows"] += 1
        elif by_key[key]["title"] != post.title:
            tally["lost edits"] += 1
        elif by_key[key].get(post.column) != post.title:
            tally["lost columns"] += 1

    runs = target.rows("_runs")
    commits = target.commits()
    logged = {run["run_id"] for run in runs}
    tally["commits checked"] += len(commits)
    tally["unlogged commits"] += sum(commit["feedberg.run-id"] not in logged for commit in commits)
    tally["untrue records"] += len(runs) - len(logged)
    tally["untrue records"] += sum(run["inserted"] for run in runs) != len(rows)
    tally["untrue records"] += sum(run["updated"] for run in runs) != sum(row["_revision"] - 1 for row in rows)
    for run in runs:
        own = [commit for commit in commits if commit["feedberg.run-id"] == run["run_id"]]
        changes = sum(int(commit["feedberg.inserted"]) + int(commit["feedberg.updated"]) for commit in own)
        tally["untrue records"] += changes != run["inserted"] + run["updated"]


def news(target: Target, rng: random.Random) -> list[Post]:
    """The feed's next state: three posts more, three edits, and now and then a new field."""
    shown = list(target.expected.values())[-WINDOW:]
    column = f"field{len(target.expected) // 10}"
    # An edit must stay in the feed until a run has survived, so the posts that are about to leave get none.
    staying = range(len(shown))[-WINDOW // 2 :]
    for index in rng.sample(staying, min(3, len(staying))):
        shown[index] = Post(shown[index].key, shown[index].version + 1, column)
    return shown + [Post(f"p{len(target.expected) + number}", 1, column) for number in range(3)]


def progress(target: Target) -> list[object]:
    """Changes with each of a run's three commits. Reading it shows that the tables are readable."""
    states = [feed["last_polled"] for feed in target.rows("_feeds")]
    return [sum(row["_revision"] for row in target.rows()), states, len(target.rows("_runs"))]


def await_moment(process: subprocess.Popen[str], rng: random.Random, seconds: float) -> None:
    """The commits take a small part of a run, so two kills in three follow a line in which Iceberg logs one."""
    if rng.random() < 1 / 3:
        time.sleep(rng.uniform(0, seconds))
    elif process.stderr:
        # The first line that is left is the warm-up's too, though it names no table.
        commits = (line for line in process.stderr if "committed" in line.lower())
        next(itertools.islice(commits, 1 + rng.randrange(5), None), None)
        time.sleep(rng.uniform(0, seconds / 50))


def kill_runs(target: Target, kills: int, rng: random.Random, seconds: float, tally: Counter[str]) -> None:
    """Kills runs, which take about so many seconds, until enough have died."""
    killed = 0
    while killed < kills:
        before = progress(target)
        posts = news(target, rng)
        process = target.ingest("feed.xml", posts, "-v")
        await_moment(process, rng, seconds)
        process.kill()
        if process.wait() >= 0:
            finish(process, tally)
            continue
        process.communicate()
        killed += 1
        tally[f"kills {MOMENTS[sum(old != new for old, new in zip(before, progress(target), strict=True))]}"] += 1
        # A dead run's work is mostly left to the next victim, but not for so long that its posts leave the feed.
        if killed == kills or killed % 3 == 0:
            finish(target.ingest("feed.xml", posts), tally)
    verify(target, tally)


def race(target: Target, wave: int, rng: random.Random, tally: Counter[str]) -> None:
    """Eight writers at once. Each has posts and a column of its own, and its own version of shared posts."""
    writers = []
    for writer, turn in enumerate(rng.sample(range(WRITERS), WRITERS)):
        column = f"field{writer}"
        own = [Post(f"w{writer}-{number}", 1 + wave, column) for number in range(3)]
        numbers = rng.sample(range(5 * wave, 5 * wave + 10), 6)
        shared = [Post(f"s{number}", 1 + WRITERS * wave + (turn + number) % WRITERS, column) for number in numbers]
        writers.append(target.ingest(f"{writer}.xml", own + shared))
    while any(process.poll() is None for process in writers):
        if target.table() is None:
            time.sleep(0.3)
        else:
            finish(target.start("maintain"), tally)
            tally["maintains beside writers"] += 1
    for process in writers:
        finish(process, tally)
    verify(target, tally)
    tally["rounds on a filled table" if wave else "rounds from no table"] += 1


def common_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--catalog", help="a REST catalog's URL; each table gets a new namespace soak_*")
    parser.add_argument("-D", dest="properties", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--feedberg", default=str(Path(__file__).resolve().parent.parent / "feedberg"))
    return parser


def main() -> int:
    parser = common_options(__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=50)
    options = parser.parse_args()

    rng = random.Random(options.seed)
    tally: Counter[str] = Counter(dict.fromkeys(FAULTS, 0))
    with tempfile.TemporaryDirectory(prefix="feedberg-soak-") as root:

        def new_target() -> Target:
            return Target(options, Path(tempfile.mkdtemp(dir=root)))

        # The first run may build feedberg, and the second shows how long one takes.
        seconds = 0.0
        for target in (new_target(), new_target()):
            started = time.monotonic()
            finish(target.ingest("feed.xml", news(target, rng)), tally)
            seconds = time.monotonic() - started
        for done in range(0, options.kills, KILLS_PER_TABLE):
            kill_runs(new_target(), min(KILLS_PER_TABLE, options.kills - done), rng, seconds, tally)
        for number in range(options.rounds):
            target = new_target()
            race(target, 0, rng, tally)
            # A new column makes commits conflict by itself, so some rounds go on with rows alone.
            if number % 5 == 0:
                race(target, 1, rng, tally)
    print(json.dumps(dict(sorted(tally.items())), indent=2))
    return int(any(tally[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
