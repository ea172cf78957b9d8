#!/usr/bin/env python3
"""Kills and overlaps real runs on a vendor's folder, against a plain map that applies the files in order.

    scripts/soak_folder.py --steps 200 --seed 1

Files arrive in random order, mark rows as deleted, and are archived, touched and read with changed settings. Rows are
deleted from outside, and the feeds table is dropped. Replaying the change log must give each table in the end.
It takes soak.py's options for a catalog, and exits 1 at the first difference.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from soak import WRITERS, Target, await_moment, common_options, finish, replay_faults

COLUMNS = ("price", "colour", "size")
KEYS = 30
STEPS_PER_TABLE = 50
Rows = dict[str, dict[str, str]]


class Vendor:
    """A drop folder, and every file that it has ever held."""

    def __init__(self, target: Target, rng: random.Random, tally: Counter[str]) -> None:
        self.target, self.rng, self.tally = target, rng, tally
        self.drops = target.folder / "drops"
        self.drops.mkdir()
        self.sent: dict[str, Rows] = {}
        self.deleted: set[str] = set()
        self.ever_deleted: set[str] = set()
        self.version = 1
        self.deliver()
        started = time.monotonic()
        self.poll()
        self.seconds = time.monotonic() - started

    def deliver(self) -> None:
        """Each file also has a row that no other has, which shows whether it is ever replayed."""
        name = f"2026-{self.rng.randint(1, 12):02}-{self.rng.randint(1, 28):02}T{self.rng.randrange(24):02}.csv"
        if name in self.sent:
            return
        columns = self.rng.sample(COLUMNS, self.rng.randint(1, len(COLUMNS)))
        keys = [name, *(f"s{number}" for number in self.rng.sample(range(KEYS), 8))]
        self.sent[name] = {key: {column: self.rng.choice(["", "low", "high"]) for column in columns} for key in keys}
        for key, cells in self.sent[name].items():
            cells["op"] = "D" if key != name and self.rng.random() < 0.2 else ""
        lines = [["id", *columns, "op"], *([key, *cells.values()] for key, cells in self.sent[name].items())]
        upload = self.drops / f"{name}.part"
        upload.write_text("".join(",".join(line) + "\n" for line in lines))
        upload.rename(self.drops / name)

    def start(self, *flags: str) -> subprocess.Popen[str]:
        contract, config = (self.target.folder / f"{kind}{self.version}.yaml" for kind in ("contract", "feeds"))
        if not config.exists():
            contract.write_text(f"version: {self.version}")
            feed = {"name": "stock", "source": str(self.drops), "contract": str(contract), "delete_when": {"op": ["D"]}}
            # PyIceberg needs a further package to delete from a table with partitions.
            config.write_text(json.dumps({"defaults": {"partition_by": []}, "feeds": [feed]}))
        return self.target.start("ingest", "-c", str(config), *flags)

    def poll(self) -> None:
        finish(self.start(), self.tally)

    def kill(self) -> None:
        self.deliver()
        process = self.start("-v")
        await_moment(process, self.rng, self.seconds)
        process.kill()
        process.communicate()
        self.tally["kills that hit"] += process.returncode < 0

    def overlap(self) -> None:
        runs = []
        for _ in range(WRITERS):
            self.deliver()
            runs.append(self.start())
            time.sleep(self.rng.uniform(0, self.seconds / 2))
        for run in runs:
            finish(run, self.tally)

    def archive(self) -> None:
        for file in sorted(self.drops.iterdir()):
            if self.rng.random() < 0.5:
                file.unlink()

    def touch(self) -> None:
        for file in self.drops.iterdir():
            os.utime(file, (self.rng.uniform(0, time.time()),) * 2)

    def change_settings(self) -> None:
        self.version += 1
        self.deleted -= {file.name for file in self.drops.iterdir()}

    def delete_a_row(self) -> None:
        table, key = self.target.table(), self.rng.choice(sorted(self.sent))
        if table:
            table.delete(f"id = '{key}'")
            self.deleted.add(key)
            self.ever_deleted.add(key)

    def lose_the_cache(self) -> None:
        if self.target.table("_feeds"):
            self.target.catalog().drop_table(f"{self.target.name}_feeds")

    def differences(self) -> list[str]:
        expected: Rows = {}
        for name in sorted(self.sent):
            for key, cells in self.sent[name].items():
                if cells["op"] == "D":
                    expected.pop(key, None)
                else:
                    expected.setdefault(key, {}).update(cells)
        kept = expected.keys() - self.deleted
        wanted = Counter((key, *(expected[key].get(column) or None for column in COLUMNS)) for key in kept)
        stored = Counter((row["id"], *(row.get(column) for column in COLUMNS)) for row in self.target.rows())
        self.tally["rows checked"] += stored.total()
        return [f"missing {row}" for row in wanted - stored] + [f"wrong {row}" for row in stored - wanted]


ACTIONS = (
    *[Vendor.deliver, Vendor.kill] * 3,
    *[Vendor.overlap, Vendor.archive] * 2,
    Vendor.touch,
    Vendor.change_settings,
    Vendor.delete_a_row,
    Vendor.lose_the_cache,
)


def main() -> int:
    parser = common_options(__doc__)
    parser.add_argument("--steps", type=int, default=200)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    tally: Counter[str] = Counter({"failed runs": 0})
    with tempfile.TemporaryDirectory(prefix="feedberg-soak-") as root:
        for done in range(0, options.steps, STEPS_PER_TABLE):
            vendor = Vendor(Target(options, Path(tempfile.mkdtemp(dir=root))), rng, tally)
            for action in rng.choices(ACTIONS, k=min(STEPS_PER_TABLE, options.steps - done)):
                action(vendor)
                tally[action.__name__] += 1
                vendor.poll()
                if differences := vendor.differences():
                    print(f"after {action.__name__}:", *differences, sep="\n", file=sys.stderr)
                    return 1
            if faults := replay_faults(vendor.target, tally, vendor.ever_deleted):
                print(*faults, sep="\n", file=sys.stderr)
                return 1
    print(json.dumps(dict(sorted(tally.items())), indent=2))
    return int(tally["failed runs"] > 0)


if __name__ == "__main__":
    sys.exit(main())
