"""Times record files of other shapes, and the commands that work on their tables, at two sizes ten times apart."""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb
import openpyxl
from records import TYPES, WORKLOADS, generate


@dataclass(frozen=True)
class Bench:
    feedberg: list[str]
    scratch: Path
    rows: int
    seed: int
    java_options: str = ""

    def orders(self, workload: str = "load") -> duckdb.DuckDBPyConnection:
        """The rows of records.py, in first.csv and second.csv, and in the table `wanted`."""
        return generate(WORKLOADS[workload], self.rows, self.seed, self.scratch)

    def run(self, what: str, *arguments: str) -> str:
        """Prints the time, and the most memory that no file backs, which is what a container's limit holds."""
        argv = [*self.feedberg, *arguments, "--warehouse", str(self.scratch / "warehouse")]
        output, start, peak = self.scratch / "output", time.perf_counter(), 0
        environment = os.environ | {"FEEDBERG_JAVA_OPTS": self.java_options}
        with output.open("wb") as out, subprocess.Popen(argv, stdout=out, env=environment) as process:
            while process.poll() is None:
                found = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                peak = max(peak, int(found[1]) if found else 0)
                time.sleep(0.01)
        if process.returncode:
            sys.exit(f"{shlex.join(argv)} exited {process.returncode}")
        if what:
            print(f"{what:32} {self.rows:12,} rows {time.perf_counter() - start:7.2f} s {peak / 1024:6.0f} MB", flush=True)
        with output.open() as text:
            return text.read(1 << 20)

    def ingest(self, what: str, source: str, expected: dict[str, int] | None = None, **settings: object) -> None:
        feed = {"name": "orders", "source": str(self.scratch / source), "key": "order_id", "published": "placed_at"}
        (self.scratch / "contract.yaml").write_text(json.dumps({"fields": TYPES}))
        config = self.scratch / "feeds.yaml"
        config.write_text(json.dumps({"feeds": [feed | {"contract": "contract.yaml"} | settings]}))
        answer = self.run(what, "ingest", "-c", str(config), "--json")
        for name, count in ({"inserted": self.rows} if expected is None else expected).items():
            if not re.search(rf'"{name}": ?{count}\b', answer):
                sys.exit(f"{what} did not give {name} {count}: {answer[:500]}")


def nested_json(bench: Bench) -> None:
    bench.orders().execute(f"""COPY (SELECT order_id, placed_at, quantity, price, paid,
            {{'id': customer, 'address': {{'city': city, 'note': note}}}} AS customer,
            [{{'sku': 'S' || (n + line) % 977, 'count': line}} FOR line IN range(1, 2 + n % 3)] AS lines
        FROM wanted) TO '{bench.scratch}/orders.jsonl' (FORMAT json)""")
    bench.ingest("nested JSON", "orders.jsonl")


def parquet(bench: Bench) -> None:
    bench.orders().execute(f"""COPY (SELECT * EXCLUDE (n, edited) REPLACE (CAST(placed_at AS TIMESTAMPTZ) AS placed_at)
        FROM wanted) TO '{bench.scratch}/orders.parquet'""")
    bench.ingest("Parquet", "orders.parquet")


def workbook(bench: Bench) -> None:
    rows = bench.orders().sql("SELECT * EXCLUDE (n, edited) FROM wanted")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [rows.columns, *rows.fetchall()]:
        sheet.append(row)
    book.save(bench.scratch / "orders.xlsx")
    bench.ingest("workbook", "orders.xlsx")


def columns(bench: Bench) -> None:
    more = {f"measure_{i}": f"dice(n, {i}, 1000)" for i in range(491)}
    bench.orders().execute(f"""COPY (SELECT * EXCLUDE (n, edited), {", ".join(f"{v} AS {k}" for k, v in more.items())}
        FROM wanted) TO '{bench.scratch}/wide.csv'""")
    texts = dict.fromkeys(("order_id", "customer", "city", "status", "note"), "string")
    (bench.scratch / "wide.yaml").write_text(json.dumps({"fields": TYPES | texts | dict.fromkeys(more, "int")}))
    bench.ingest("500 columns", "wide.csv", contract="wide.yaml")


def folder(bench: Bench) -> None:
    bench.orders().close()
    header, *lines = (bench.scratch / "first.csv").read_text().splitlines(keepends=True)
    (bench.scratch / "drops").mkdir()
    for start in range(0, len(lines), 200):
        file = bench.scratch / f"drops/orders-{start:08}.csv"
        file.write_text(header + "".join(lines[start : start + 200]))
        os.utime(file, (0, 1e9 + start))
    bench.ingest(f"folder of {bench.rows // 200:,} files", "drops")
    bench.ingest("the same, nothing new", "drops", {"inserted": 0})


def snapshot(bench: Bench) -> None:
    edited = bench.orders("snapshot").sql(f"SELECT count(*) FROM wanted WHERE edited AND n < {bench.rows}").fetchall()[0][0]
    bench.ingest("CSV", "first.csv", mode="snapshot")
    bench.ingest("mode: snapshot, 1% edited", "second.csv", {"updated": edited, "deleted": 0}, mode="snapshot")


def commands(bench: Bench) -> None:
    bench.orders("snapshot").close()
    bench.ingest("", "first.csv")
    bench.ingest("", "second.csv", {})
    bench.run("changes, the last 20", "changes")
    bench.run("changes, all", "changes", "--after", "0", "--all", "--format", "jsonl")
    bench.run("report", "report", "--out", str(bench.scratch / "report.html"))
    bench.run("copy", "copy", "--to-warehouse", str(bench.scratch / "copy"))
    bench.run("undo of 1% edited", "undo", "last", "--yes")
    bench.run("retype", "schema", "retype", "quantity", "string")


# Each with its larger number of rows, and any options for the JVM.
PARTS: dict[str, tuple[Callable[[Bench], None], int, str]] = {
    "json": (nested_json, 1_000_000, ""),
    "parquet": (parquet, 1_000_000, ""),
    "workbook": (workbook, 200_000, ""),
    "columns": (columns, 100_000, ""),
    "folder": (folder, 1_000_000, ""),
    "commands": (commands, 1_000_000, ""),
    "snapshot": (snapshot, 10_000_000, "-XX:MaxRAM=1g"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--feedberg", default="./feedberg", help="the command under test")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    feedberg = shlex.split(options.feedberg)
    subprocess.run([*feedberg, "--version"], check=True)
    for name in options.parts:
        part, rows, java_options = PARTS[name]
        for size in (rows // 10, rows):
            with tempfile.TemporaryDirectory() as scratch:
                part(Bench(feedberg, Path(scratch), size, options.seed, java_options))


if __name__ == "__main__":
    main()
