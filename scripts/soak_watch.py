"""Runs `feedberg watch` through many runs with changes, and times an idle run over 500 feeds.

It needs Linux, jcmd on the PATH, and the packages of bench/compare.py. It exits 1 if a figure
grows over the second half of the runs, or the table ends up wrong.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "bench"))

from compare import WORKLOADS, check, command, measure
from feedfarm import Author, Farm

# How much each figure may grow over the second half of the runs.
SLACK = {"heap MB": 8, "native MB": 16, "total MB": 48, "threads": 16, "open files": 24}


@dataclass(frozen=True)
class Watch:
    process: subprocess.Popen[bytes]
    url: str

    def metrics(self) -> dict[str, float]:
        """By name, with the outcome or status after a colon."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.url + "metrics", timeout=60) as answer:
            text = answer.read().decode()
        series = re.findall(r'^feedberg_(\w+)\{(?:(?:outcome|status)="(\w+)")?.*\} (\S+)$', text, re.MULTILINE)
        return {f"{name}:{label}" if label else name: float(value) for name, label, value in series}

    def until(self, name: str, least: float) -> dict[str, float]:
        deadline = time.monotonic() + 300
        while (now := self.metrics()).get(name, 0) < least:
            if time.monotonic() > deadline:
                sys.exit(f"{name} stays at {now.get(name)}, below {least}")
            time.sleep(0.02)
        return now

    def jcmd(self, *words: str) -> str:
        return subprocess.run(["jcmd", str(self.process.pid), *words], capture_output=True, text=True, check=True).stdout

    def figures(self) -> dict[str, float]:
        """The heap is what is live. Native memory is what is resident outside the heap, and the total all that is."""
        live = int(self.jcmd("GC.class_histogram").split()[-1])
        bounds = [int(address, 16) for address in re.findall(r"\[(0x\w+), 0x\w+, 0x\w+\)", self.jcmd("GC.heap_info"))]
        proc = Path(f"/proc/{self.process.pid}")
        regions = re.findall(r"(?ms)^([0-9a-f]+)-[0-9a-f]+ .*?^Rss: +(\d+)", (proc / "smaps").read_text())
        native = sum(int(kb) for start, kb in regions if not min(bounds) <= int(start, 16) <= max(bounds))
        return {
            "heap MB": live / 2**20,
            "native MB": native / 1024,
            "total MB": sum(int(kb) for _, kb in regions) / 1024,
            "threads": len(os.listdir(proc / "task")),
            "open files": len(os.listdir(proc / "fd")),
        }


@contextmanager
def watching(feedberg: str, folder: Path, urls: list[str], every: str) -> Iterator[Watch]:
    folder.mkdir()
    (folder / "feeds.json").write_text(json.dumps({"catalog": {"warehouse": "."}, "feeds": urls}))
    argv = [*shlex.split(feedberg), "watch", "-c", str(folder / "feeds.json"), "--every", every, "--listen", "0"]
    log = folder / "watch.log"
    with log.open("wb") as errors, subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=errors) as process:
        try:
            while not (found := re.search(r"serving (\S+)\n", log.read_text())):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            yield Watch(process, found[1])
        finally:
            process.terminate()
    if process.returncode:
        sys.exit(f"watch exited {process.returncode}:\n{log.read_text()[-2000:]}")


def soak(feedberg: str, scratch: Path, cycles: int) -> list[str]:
    """In each cycle one of ten feeds gains an entry and edits another. Returns what grew."""
    author, farm = Author(1), Farm()
    site = {feed: [author.entry(feed, 30, 1) for _ in range(20)] for feed in range(10)}
    urls = [farm.publish(feed, entries) for feed, entries in site.items()]
    samples: list[dict[str, float]] = []
    print(f"{'cycle':>8}{'runs':>8}" + "".join(f"{name:>12}" for name in SLACK))
    with watching(feedberg, scratch / "soak", urls, "20ms") as watch:
        watch.until("entries_total:inserted", 200)
        for cycle in range(1, cycles + 1):
            feed = cycle % len(site)
            site[feed][5] = author.edit(site[feed][5])
            site[feed].insert(0, author.entry(feed, 30, 1))
            farm.publish(feed, site[feed][:20])
            runs = watch.until("entries_total:inserted", 200 + cycle)["runs_total"]
            if cycle % max(1, cycles // 10) == 0:
                # Threads and files come and go within a run, so the least of three looks counts.
                looks = [watch.figures() for _ in range(3)]
                samples.append({name: min(look[name] for look in looks) for name in SLACK})
                print(f"{cycle:8}{runs:8.0f}" + "".join(f"{value:12.1f}" for value in samples[-1].values()), flush=True)
    check("watch", scratch / "soak", site)
    return [name for name, slack in SLACK.items() if samples[-1][name] > samples[(len(samples) - 1) // 2][name] + slack]


def time_idle_run(feedberg: str, scratch: Path) -> None:
    load, author, farm = WORKLOADS["quiet"], Author(1), Farm()
    urls = [
        farm.publish(feed, [author.entry(feed, load.days, load.paragraphs) for _ in range(load.entries)])
        for feed in range(load.feeds)
    ]
    seconds = []
    with watching(feedberg, scratch / "quiet", urls, "2s") as watch:
        before = watch.until("runs_total", 5)
        for _ in range(9):
            time.sleep(1.9)
            after = watch.until("runs_total", before["runs_total"] + 1)
            if after["run_feeds:not_modified"] != load.feeds:
                sys.exit(f"a run found only {after['run_feeds:not_modified']:.0f} feeds unchanged")
            busy, runs = (after[name] - before[name] for name in ("busy_seconds_total", "runs_total"))
            seconds.append(busy / runs)
            before = after
    (scratch / "peer").mkdir()
    loaded_then_idle = [measure(command("pyiceberg", feedberg, scratch / "peer", urls))[0] for _ in range(4)]
    ours, peer = statistics.median(seconds), statistics.median(loaded_then_idle[1:])
    print(f"{load.feeds} unchanged feeds: watch {ours:.2f} s, PyIceberg {peer:.2f} s, ratio {ours / peer:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feedberg", default="./feedberg", help="the command under test")
    parser.add_argument("--cycles", type=int, default=2000, help="runs with changes; 0 for none")
    parser.add_argument("--no-timing", action="store_true", help="leave out the idle run's time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        grown = soak(options.feedberg, Path(scratch), options.cycles) if options.cycles else []
        if not options.no_timing:
            time_idle_run(options.feedberg, Path(scratch))
    if grown:
        sys.exit("still growing: " + ", ".join(grown))


if __name__ == "__main__":
    main()
