#!/usr/bin/env python3
"""Opens a page of `feedberg report` in Chromium, at a desktop's and a phone's width.

It fails if the page loads anything, logs an error, has a link that leads nowhere or to no web address, or
is wider than the window, also with every fold open. It leaves a screenshot for each width beside the page.
"""

import argparse
import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

WIDTHS = {"desktop": 1200, "phone": 375}
HEIGHT = 800

FAULTS = """(() => {
  document.querySelectorAll('details').forEach(fold => fold.open = true);
  const all = selector => [...document.querySelectorAll(selector)];
  const leadsSomewhere = link => /^https?:/i.test(link) || (link[0] === '#' && document.getElementById(link.slice(1)));
  return [
    ...all('html, .card').filter(box => box.scrollWidth > box.clientWidth)
      .map(box => 'too wide: ' + box.innerText.slice(0, 60)),
    ...all('script, img, iframe, form').map(element => 'has an element ' + element.localName),
    ...all('a').map(link => link.getAttribute('href')).filter(link => !leadsSomewhere(link))
      .map(link => 'bad link: ' + link),
    ...(all('.chart svg').some(chart => chart.clientWidth > 200) ? [] : ['no chart is visible']),
  ];
})()"""


class Tab:
    """One tab, driven through the DevTools protocol on Chromium's pipes."""

    def __init__(self, browser: "subprocess.Popen[bytes]") -> None:
        self.browser = browser
        self.events: list[dict[str, Any]] = []
        self.address: dict[str, str] = {}
        self.unread = b""
        self.calls = 0
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.address = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in "Page", "Network", "Log":
            self.call(f"{domain}.enable")

    def receive(self) -> Any:
        assert self.browser.stdout
        while b"\0" not in self.unread:
            more = os.read(self.browser.stdout.fileno(), 1 << 20)
            if not more:
                sys.exit("Chromium has ended; is it installed?")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method: str, **params: Any) -> Any:
        assert self.browser.stdin
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.address}
        self.browser.stdin.write(json.dumps(request).encode() + b"\0")
        self.browser.stdin.flush()
        while (reply := self.receive()).get("id") != self.calls:
            pass
        return reply["result"] if "result" in reply else sys.exit(f"{method}: {reply['error']}")

    def heard(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event.get("method") == method]


def check(tab: Tab, page: Path, width: int, picture: Path) -> list[str]:
    tab.call("Emulation.setDeviceMetricsOverride", width=width, height=HEIGHT, deviceScaleFactor=1, mobile=False)
    tab.call("Page.navigate", url=page.as_uri())
    while not tab.heard("Page.loadEventFired"):
        tab.receive()
    picture.write_bytes(base64.b64decode(tab.call("Page.captureScreenshot", captureBeyondViewport=True)["data"]))
    faults: list[str] = tab.call("Runtime.evaluate", expression=FAULTS, returnByValue=True)["result"]["value"]
    requests = [event["request"]["url"] for event in tab.heard("Network.requestWillBeSent")]
    faults += [f"loads {url}" for url in requests if url != page.as_uri() and not url.startswith("data:")]
    return faults + [f"logs {event['entry']['text']}" for event in tab.heard("Log.entryAdded")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("--chromium", default="chromium", help="the browser's command")
    options = parser.parse_args()
    page = options.page.resolve(strict=True)
    failed = False
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = ["--headless", "--remote-debugging-pipe", "--hide-scrollbars", f"--user-data-dir={profile}"]
        flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []  # Chromium has no sandbox for root.
        # The protocol goes over descriptors 3 and 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", options.chromium, *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as browser:
            try:
                for name, width in WIDTHS.items():
                    picture = page.with_name(f"{page.stem}-{name}.png")
                    faults = check(Tab(browser), page, width, picture)
                    print(f"{name}: {'; '.join(faults) or 'ok'} ({picture})")
                    failed |= bool(faults)
            finally:
                browser.terminate()
    sys.exit(failed)


if __name__ == "__main__":
    main()
