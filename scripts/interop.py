#!/usr/bin/env python3
"""Tries feedberg against software that `mvn verify` does not have, all of it on loopback.

usage: scripts/interop.py [azure] [gcs] [trino]      (all three, by default)

azure  needs azurite-blob on the PATH (npm: azurite)
gcs    runs on the tests' own copy of the JSON API
trino  needs TRINO_HOME, a Trino 434 server's folder (conda-forge: trino-server, in opt/trino-server)
"""

import base64
import hashlib
import hmac
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack, suppress
from email.utils import formatdate
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / "ingest-core" / "target"
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))
OFFLINE = {"AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "us-east-1", "NO_GCE_CHECK": "true"}
HOSTS = "-Djdk.net.hosts.file=hosts"
AZURE_KEY = base64.b64encode(b"the key of an account in Azurite").decode()

Upload = Callable[[str, bytes], None]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def request(method: str, url: str, body: bytes | None, headers: dict[str, str]) -> Any:
    return HTTP.open(urllib.request.Request(url, body, headers, method=method), timeout=120)


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"{what}: found {found}, and not {wanted}")
    print(f"  ok  {what}", flush=True)


class Lake:
    """A scratch folder, with the servers that were started for it."""

    def __init__(self, folder: Path, servers: ExitStack) -> None:
        self.folder = folder
        self.servers = servers
        self.catalog = ""
        self.properties: dict[str, str] = {}
        # No other name resolves in a JVM here, so a client that misses its endpoint reaches nothing.
        (folder / "hosts").write_text(f"127.0.0.1 localhost {socket.gethostname()}\n")

    def serve(
        self, name: str, port: int, command: list[str], is_ready: Callable[[], bool] = lambda: True, **variables: str
    ) -> None:
        log = self.servers.enter_context((self.folder / f"{name}.log").open("w"))
        server = subprocess.Popen(
            command, cwd=self.folder, env=os.environ | OFFLINE | variables, stdout=log, stderr=log
        )
        self.servers.callback(server.wait)
        self.servers.callback(server.kill)
        deadline = time.monotonic() + 180
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                if is_ready():
                    return
            time.sleep(0.5)
        raise RuntimeError(f"{name} did not start:\n{Path(log.name).read_text()[-6000:]}")

    def serve_test_class(self, name: str, *arguments: str) -> str:
        port = free_port()
        jars = (TARGET / "test.classpath").read_text()
        java = ["java", HOSTS, "-cp", f"{TARGET}/test-classes:{TARGET}/classes:{jars}"]
        self.serve(name, port, [*java, f"io.feedberg.testing.{name}", str(port), *arguments])
        return f"http://127.0.0.1:{port}"

    def start_catalog(self, warehouse: str, properties: dict[str, str]) -> None:
        self.properties = properties
        backing = properties | {"warehouse": warehouse, "io-impl": "io.feedberg.storage.AnyFileIO"}
        settings = [f"{key}={value}" for key, value in backing.items()]
        self.catalog = self.serve_test_class("RestServer", "catalog.db", *settings)

    def feedberg(self, *arguments: str) -> str:
        properties = [f"-D{key}={value}" for key, value in self.properties.items()]
        done = subprocess.run(
            [ROOT / "feedberg", *arguments, "--catalog", self.catalog, *properties],
            cwd=self.folder,
            env=os.environ | OFFLINE | {"FEEDBERG_JAVA_OPTS": HOSTS},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(f"feedberg {arguments[0]} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def ingest(self, source: str, name: str) -> tuple[int, int]:
        run = json.loads(self.feedberg("ingest", source, "--name", name, "--json"))
        return run["inserted"], run["updated"]

    def poll(self, *items: str) -> tuple[int, int]:
        channel = f"<channel><title>Harbour</title>{''.join(items)}</channel>"
        (self.folder / "feed.xml").write_text(f'<rss version="2.0">{channel}</rss>')
        return self.ingest("feed.xml", "harbour")

    def rows(self, feed: str, *columns: str) -> list[list[object]]:
        lines = self.feedberg("entries", "--feed", feed, "--format", "jsonl").splitlines()
        return sorted([json.loads(line).get(column) for column in columns] for line in lines)


def item(guid: str, title: str, more: str = "") -> str:
    return (
        f"<item><guid>{guid}</guid><title>{title}</title><pubDate>1 Mar 2026 09:00 GMT</pubDate>"
        f'<enclosure url="https://harbour.example/{guid}.mp3" length="7"/>{more}</item>'
    )


def try_table(lake: Lake) -> None:
    """Leaves the entries a (edited, with a new column), b and c."""
    expect("ingest", lake.poll(item("a", "One"), item("b", "Two")), (2, 0))
    edit = item("a", "Edited", "<tide>low</tide>")
    expect("an edit and a new column", lake.poll(edit, item("c", "Three")), (1, 1))
    findings = json.loads(lake.feedberg("check", "--json"))["checks"]
    expect("check", [finding for finding in findings if finding["status"] != "ok"], [])
    lake.feedberg("maintain")
    wanted = [["Edited", "low"], ["Three", None], ["Two", None]]
    expect("the rows after maintain", lake.rows("harbour", "title", "tide"), wanted)


def try_sources(lake: Lake, bucket: str, upload: Upload) -> None:
    name = "drops/stock #1 (100%).csv"
    upload(name, b"id,price\n1,10\n")
    upload("drops-old/stock.csv", b"id,price\n2,20\n")
    for feed, key in {"folder": "drops", "glob": "drops/*.csv", "object": name}.items():
        expect(f"a source: {feed}", lake.ingest(f"{bucket}/{key}", feed), (1, 0))
    upload(name, b"id,price\n1,11\n")
    expect("an object overwritten at the same size", lake.ingest(f"{bucket}/drops", "folder"), (0, 1))


def azure(lake: Lake) -> None:
    port = free_port()
    options = "--blobHost 127.0.0.1 --inMemoryPersistence --skipApiVersionCheck --disableTelemetry"
    command = ["azurite-blob", "--blobPort", str(port), *options.split()]
    lake.serve("azurite", port, command, AZURITE_ACCOUNTS=f"harbour:{AZURE_KEY}")

    def put(path: str, body: bytes, query: dict[str, str]) -> None:
        path = urllib.parse.quote(f"/harbour/{path}")
        own = {"x-ms-blob-type": "BlockBlob", "x-ms-date": formatdate(usegmt=True), "x-ms-version": "2021-08-06"}
        standard = ["PUT", "", "", str(len(body) or ""), "", "text/plain", *[""] * 6]
        lines = [*standard, *map(":".join, own.items()), f"/harbour{path}", *map(":".join, query.items())]
        signature = hmac.digest(base64.b64decode(AZURE_KEY), "\n".join(lines).encode(), hashlib.sha256)
        login = f"SharedKey harbour:{base64.b64encode(signature).decode()}"
        url = f"http://127.0.0.1:{port}{path}?{urllib.parse.urlencode(query)}"
        request("PUT", url, body, own | {"Authorization": login, "Content-Type": "text/plain"})

    put("lake", b"", {"restype": "container"})
    container = "abfss://lake@harbour.dfs.core.windows.net"
    properties = {
        "adls.connection-string.harbour.dfs.core.windows.net": f"http://127.0.0.1:{port}/harbour",
        "adls.auth.shared-key.account.name": "harbour",
        "adls.auth.shared-key.account.key": AZURE_KEY,
    }
    lake.start_catalog(f"{container}/warehouse", properties)
    try_table(lake)
    try_sources(lake, container, lambda key, body: put(f"lake/{key}", body, {}))


def gcs(lake: Lake) -> None:
    host = lake.serve_test_class("GcsServer")

    def upload(key: str, body: bytes) -> None:
        url = f"{host}/upload/storage/v1/b/lake/o?uploadType=resumable"
        headers = {"Authorization": "Bearer lake-token", "Content-Type": "application/json"}
        session = request("POST", url, json.dumps({"name": key}).encode(), headers).headers["Location"]
        request("PUT", session, body, headers | {"Content-Range": f"bytes 0-{len(body) - 1}/{len(body)}"})

    properties = {"gcs.service.host": host, "gcs.project-id": "test", "gcs.oauth2.token": "lake-token"}
    lake.start_catalog("gs://lake/warehouse", properties)
    try_table(lake)
    try_sources(lake, "gs://lake", upload)


def start_trino(lake: Lake) -> Callable[[str], list[list[object]]]:
    """Starts a server with only the Iceberg connector, and returns a function that runs SQL."""
    home, port = Path(os.environ["TRINO_HOME"]), free_port()
    url = f"http://127.0.0.1:{port}"
    (lake.folder / "plugin").mkdir()
    (lake.folder / "plugin" / "iceberg").symlink_to(home / "plugin" / "iceberg")
    (lake.folder / "etc" / "catalog").mkdir(parents=True)
    (lake.folder / "etc" / "config.properties").write_text(
        f"node.environment=test\nnode.bind-ip=127.0.0.1\nnode.internal-address=127.0.0.1\n"
        f"http-server.http.port={port}\ndiscovery.uri={url}\n"
    )
    (lake.folder / "etc" / "catalog" / "lake.properties").write_text(
        f"connector.name=iceberg\niceberg.catalog.type=rest\niceberg.rest-catalog.uri={lake.catalog}\n"
    )
    options = [HOSTS, "-Xmx2g", "-Djdk.attach.allowAttachSelf=true", "-Dconfig=etc/config.properties"]
    command = ["java", *options, "-cp", f"{home}/lib/*", "io.trino.server.TrinoServer"]

    def sql(query: str) -> list[list[object]]:
        headers = {"X-Trino-User": "test", "X-Trino-Catalog": "lake", "X-Trino-Schema": "ingest"}
        page = json.load(request("POST", f"{url}/v1/statement", query.encode(), headers))
        rows = page.get("data", [])
        while "nextUri" in page:
            page = json.load(request("GET", page["nextUri"], None, headers))
            rows += page.get("data", [])
        if "error" in page:
            raise RuntimeError(f"{query}: {page['error']['message']}")
        return list(rows)

    def is_ready() -> bool:
        # It takes queries some seconds before it has a node to run them on.
        with suppress(RuntimeError):
            return bool(sql("SELECT run_id FROM feed_entries_runs"))
        return False

    lake.serve("trino", port, command, is_ready)
    return sql


def trino(lake: Lake) -> None:
    lake.start_catalog(f"file://{lake.folder}/warehouse", {})
    try_table(lake)
    sql = start_trino(lake)

    def expect_titles(what: str, *titles: str) -> None:
        wanted = [[title] for title in titles]
        expect(f"Trino, {what}", sql("SELECT title FROM feed_entries ORDER BY 1"), wanted)
        expect(f"feedberg, {what}", lake.rows("harbour", "title"), wanted)

    expect_titles("at first", "Edited", "Three", "Two")
    expect(
        "Trino reads nested and added columns",
        sql("SELECT enclosures[1].url, enclosures[1].length, tide FROM feed_entries WHERE id = 'a'"),
        [["https://harbour.example/a.mp3", 7, "low"]],
    )
    expect("Trino reads the run log", sql("SELECT sum(inserted) FROM feed_entries_runs"), [[3]])

    sql("DELETE FROM feed_entries WHERE id = 'b'")
    expect_titles("after Trino's DELETE", "Edited", "Three")
    lake.poll(item("c", "Three, edited"))
    expect_titles("after an edit in the file of the deleted row", "Edited", "Three, edited")
    lake.feedberg("maintain")
    expect_titles("after maintain", "Edited", "Three, edited")
    try_records(lake, sql)


def try_records(lake: Lake, sql: Callable[[str], list[list[object]]]) -> None:
    """Lists and lists of structs, in a feed whose deliveries delete the rows that they lack."""
    feed = {"name": "orders", "source": "orders.jsonl", "table": "shop.orders", "mode": "snapshot"}
    (lake.folder / "orders.yaml").write_text(json.dumps({"feeds": [feed]}))

    def deliver(*numbers: int) -> object:
        orders = [
            {"id": number, "tags": ["new", f"t{number}"], "lines": [{"sku": "A", "n": 1}, {"sku": "B", "n": number}]}
            for number in numbers
        ]
        (lake.folder / "orders.jsonl").write_text("".join(json.dumps(order) + "\n" for order in orders))
        return json.loads(lake.feedberg("ingest", "-c", "orders.yaml", "--json"))["deleted"]

    deliver(1, 2, 3)
    expect("Trino reads a list", sql("SELECT tags FROM shop.orders WHERE id = '2'"), [[["new", "t2"]]])
    lines = "SELECT id, sku, n FROM shop.orders CROSS JOIN UNNEST(lines) WHERE sku = 'B' ORDER BY id"
    expect("Trino reads a list of structs", sql(lines), [["1", "B", "1"], ["2", "B", "2"], ["3", "B", "3"]])
    expect("a snapshot deletes a row", deliver(1, 3), 1)
    expect("Trino, after feedberg's delete", sql(lines), [["1", "B", "1"], ["3", "B", "3"]])
    expect("Trino reads the change log", sql("SELECT id FROM shop.orders_changes WHERE op = 'delete'"), [["2"]])

    lake.feedberg("erase", "-c", "orders.yaml", "--feed", "orders", "--id", "3", "--yes")
    expect("Trino, after erase", sql(lines), [["1", "B", "1"]])


TRIALS = {"azure": azure, "gcs": gcs, "trino": trino}


def main() -> None:
    names = sys.argv[1:] or list(TRIALS)
    if not set(names) <= set(TRIALS):
        sys.exit(__doc__)
    subprocess.run(["mvn", "-q", "-B", "-Dquick", "-pl", "ingest-core", "process-test-classes"], cwd=ROOT, check=True)
    for name in names:
        print(name, flush=True)
        with tempfile.TemporaryDirectory(prefix="feedberg-interop") as folder, ExitStack() as servers:
            TRIALS[name](Lake(Path(folder), servers))


if __name__ == "__main__":
    main()
