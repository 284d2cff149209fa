"""Check that an installed lab serves the checkout's page, and scores a new project's design."""

import json
import subprocess
import sys
import urllib.request
from pathlib import Path

source = Path(sys.argv[1], "totem_sim")
command = [Path(sys.executable).with_name("totem-sim"), "lab", "--no-browser", "--port", "0"]
command += ["--project", "project"]
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(page, body=None):
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(address + page, data, {"Content-Type": "application/json"})
    return opener.open(request, timeout=300)


with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as lab:
    try:
        address = lab.stdout.readline().split()[4]
        static = source / "lab" / "static"
        pages = {path.relative_to(static).as_posix(): path for path in static.rglob("*.*")}
        pages |= {f"web/{path.name}": path for path in (source / "present" / "web").glob("*.*s")}
        assert {"index.html", "web/board.js"} <= pages.keys()
        for page, path in pages.items():
            assert fetch(page).read() == path.read_bytes(), page
        design = json.load(fetch("api/project", {}))["design"]
        assert any(
            "result" in json.loads(line) for line in fetch("api/scorecard", {"design": design})
        )
    finally:
        lab.terminate()
