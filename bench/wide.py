"""Times what compare.py does not: growth, archives, REST with S3, reading commands and old tables."""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from compare import measure
from feedfarm import HOSTS, Author, Entry, Farm, rss
from pyiceberg.catalog.sql import SqlCatalog

ROOT = Path(__file__).resolve().parent.parent
FEEDBERG = str(ROOT / "feedberg")
POLL_SECONDS = 300


def report(what: str, argv: list[str], prepare: Callable[[], object] = lambda: None, runs: int = 1) -> float:
    samples = []
    for _ in range(runs):
        prepare()
        samples.append(measure(argv))
    seconds = statistics.median(s for s, _ in samples)
    print(f"{what:58} {seconds:7.2f} s {max(mb for _, mb in samples):6.0f} MB", flush=True)
    return seconds


def ingest(warehouse: Path, *arguments: str) -> list[str]:
    return [FEEDBERG, "ingest", "--warehouse", str(warehouse), *arguments]


def expect_rows(warehouse: Path, rows: int) -> None:
    table = SqlCatalog("feedberg", uri=f"sqlite:///{warehouse}/catalog.db").load_table("ingest.feed_entries")
    stored = int(table.current_snapshot().summary["total-records"])
    if stored != rows:
        raise SystemExit(f"the table has {stored} rows, not {rows}")


def restorer(warehouse: Path) -> Callable[[], None]:
    """Remembers the warehouse as it is, and returns a function that puts it back."""
    saved = Path(tempfile.mkdtemp(dir=warehouse.parent)) / "saved"
    shutil.copytree(warehouse, saved)

    def restore() -> None:
        shutil.rmtree(warehouse)
        shutil.copytree(saved, warehouse)
        os.sync()

    return restore


def with_news(author: Author, entries: list[Entry]) -> list[Entry]:
    """The newest 20 entries, after two were added and one was edited."""
    newest = sorted(entries, key=lambda entry: entry.published, reverse=True)[:18]
    newest[5] = author.edit(newest[5])
    return [author.entry(0, 1, 1), author.entry(0, 1, 1), *newest]


def deep(author: Author, scratch: Path) -> None:
    """compare.py's `deep` at two sizes, and the other commands on both tables."""
    for feeds in (100, 1000):
        farm, warehouse, rows = Farm(), scratch / f"deep{feeds}", feeds * 1000
        first = [author.entry(0, 3650, 1) for _ in range(1000)]
        urls = [farm.publish(0, first)]
        urls += [farm.publish(feed, [author.entry(feed, 3650, 1) for _ in range(1000)]) for feed in range(1, feeds)]
        measure(ingest(warehouse, *urls))
        farm.publish(0, with_news(author, first))
        report(f"one changed feed, {rows:,} rows", ingest(warehouse, urls[0]), restorer(warehouse), runs=5)
        expect_rows(warehouse, rows + 2)
        for command in ("entries", "runs", "schema", "schema history", "feeds", "maintain"):
            report(f"{command}, {rows:,} rows", [FEEDBERG, *command.split(), "--warehouse", str(warehouse)], runs=3)
    report("--help", [FEEDBERG, "--help"], runs=9)


def backfill(author: Author, scratch: Path) -> None:
    """compare.py's `backfill` at two sizes, in a 1 GB heap."""
    for feeds in (1000, 10_000):
        farm, warehouse = Farm(), scratch / f"backfill{feeds}"
        urls = [farm.publish(feed, [author.entry(feed, 365, 5) for _ in range(100)]) for feed in range(feeds)]
        config = scratch / "feeds.yaml"
        config.write_text(json.dumps({"feeds": urls}))
        capped = ["env", "FEEDBERG_JAVA_OPTS=-Xmx1g", *ingest(warehouse, "-c", str(config))]
        report(f"backfill of {feeds * 100:,} entries, 1 GB heap", capped)
        expect_rows(warehouse, feeds * 100)


def paged(author: Author, scratch: Path) -> None:
    for pages in (10, 500):
        farm, warehouse = Farm(), scratch / f"paged{pages}"
        entries = sorted((author.entry(0, 730, 5) for _ in range(pages * 20)), key=lambda e: e.published, reverse=True)
        for page in range(pages):
            link = f'<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="/{page + 1}.xml"/>' * (page + 1 < pages)
            document = rss(entries[page * 20 : page * 20 + 20]).replace("<channel>", f"<channel>{link}")
            farm.pages[f"/{page}.xml"] = document.encode(), None
        url = f"http://{HOSTS[0]}:{farm.port}/0.xml"
        report(f"--since through {pages} pages of 30 ms each", ingest(warehouse, "--since", "2000-01-01", url))
        expect_rows(warehouse, pages * 20)


@contextmanager
def test_program(name: str, *arguments: str, prefix: tuple[str, ...] = ()) -> Iterator[Callable[[str], str]]:
    """Runs a class of ingest-core's tests. The function sends it some input, and returns its next line."""
    target = ROOT / "ingest-core/target"
    build = ["test-compile", "dependency:build-classpath", f"-Dmdep.outputFile={target}/test.classpath"]
    subprocess.run(["mvn", "-q", "-B", "-Dquick", "-pl", "ingest-core", *build], cwd=ROOT, check=True, capture_output=True)
    path = f"{target}/classes:{target}/test-classes:{(target / 'test.classpath').read_text()}"
    java = ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", path, f"io.feedberg.testing.{name}"]
    with subprocess.Popen([*prefix, *java, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(text: str) -> str:
            assert process.stdin and process.stdout
            print(text, end="", file=process.stdin, flush=True)
            return str(process.stdout.readline())

        yield ask


def rest(author: Author, scratch: Path) -> None:
    """The store's count includes the catalog's own reads and writes of table metadata."""
    farm = Farm()
    entries = [author.entry(0, 60, 5) for _ in range(20)]
    with test_program("CountingServers", str(scratch)) as ask:
        poll = [FEEDBERG, "ingest", *ask("").split(), farm.publish(0, entries)]
        measure(poll)
        for what, prepare in (("idle", lambda: None), ("small", lambda: farm.publish(0, with_news(author, entries)))):
            report(f"{what} poll, REST with S3", poll, prepare, runs=3)
            prepare()
            before = [int(count) for count in ask("\n").split()]
            measure(poll)
            catalog, store = (int(count) - earlier for count, earlier in zip(ask("\n").split(), before, strict=True))
            print(f"  {catalog} requests to the catalog, {store} to the store")


class AgedTable:
    """Ten feeds, polled every five minutes up to now. Each poll finds a new entry, and every tenth an edit too."""

    def __init__(self, author: Author, warehouse: Path, polls: int) -> None:
        self.author, self.warehouse, self.farm, self.polls = author, warehouse, Farm(), 0
        self.site: list[list[Entry]] = [[] for _ in range(10)]
        self.urls = [self.farm.publish(feed, []) for feed in range(len(self.site))]
        clock = warehouse.with_suffix(".clock")
        clock.write_text("+0")
        settings = (f"FAKETIME_TIMESTAMP_FILE={clock}", "FAKETIME_NO_CACHE=1", "FAKETIME_FORCE_MONOTONIC_FIX=0")
        faketime = ("faketime", "-m", "--exclude-monotonic", "-f", "+0", "env", "-u", "FAKETIME", *settings)
        with test_program("SimulatedPolls", str(warehouse), *self.urls, prefix=faketime) as ask:
            for age in range((polls - 1) * POLL_SECONDS, 0, -POLL_SECONDS):
                self.publish(age)
                clock.with_suffix(".new").write_text(f"-{age}")
                clock.with_suffix(".new").replace(clock)
                if not (answer := ask("\n")).startswith("OK 1 "):
                    raise SystemExit(f"poll {self.polls} gave {answer}")

    def publish(self, age: int) -> None:
        self.polls += 1
        feed = self.polls % len(self.site)
        fresh = replace(self.author.entry(feed, 1, 5), published=datetime.now(UTC) - timedelta(seconds=age))
        entries = self.site[feed] = [fresh, *self.site[feed][:19]]
        if feed == 0:
            entries[-1] = replace(entries[-1], title=self.author.words(8))
        self.farm.publish(feed, entries)

    def poll(self) -> float:
        self.publish(0)
        return measure(ingest(self.warehouse, *self.urls))[0]


def aging(author: Author, scratch: Path) -> None:
    """Needs faketime. Maintenance falls due every 16 polls, so it times two such cycles on each table, in turn."""
    tables = {polls: AgedTable(author, scratch / f"aged{polls}", polls) for polls in (2000, 20)}
    samples = zip(*([table.poll() for table in tables.values()] for _ in range(32)), strict=True)
    for (polls, table), seconds in zip(tables.items(), samples, strict=True):
        mean, median = statistics.mean(seconds), statistics.median(seconds)
        print(f"32 polls from poll {polls:,}: mean {mean:.2f} s, median {median:.2f} s, slowest {max(seconds):.2f} s")
        expect_rows(table.warehouse, table.polls)
        count_files(table.warehouse)


def count_files(warehouse: Path) -> None:
    catalog = SqlCatalog("feedberg", uri=f"sqlite:///{warehouse}/catalog.db")
    for name in ("feed_entries", "feed_entries_runs", "feed_entries_feeds"):
        table = catalog.load_table(f"ingest.{name}")
        current = table.current_snapshot()
        on_disk = sum(file.is_file() for file in (warehouse / "ingest" / name).rglob("*"))
        print(
            f"  {name}: {current.summary['total-data-files']} data files, {len(current.manifests(table.io))} manifests,"
            f" {len(table.snapshots())} snapshots, {on_disk} files on disk"
        )


PARTS = {part.__name__: part for part in (deep, backfill, paged, rest, aging)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=random.randrange(1000))
    options = parser.parse_args()
    os.environ.update(
        AWS_EC2_METADATA_DISABLED="true", AWS_REGION="us-east-1", AWS_ACCESS_KEY_ID="bench", AWS_SECRET_ACCESS_KEY="bench"
    )
    measure([FEEDBERG, "--version"])
    print(f"seed {options.seed}, {time.strftime('%Y-%m-%d')}")
    for name in options.parts:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](Author(options.seed), Path(scratch))


if __name__ == "__main__":
    main()
