"""Compares the official conformance suite's results for a server, directly and through the proxy.

Prints each check that differs, and fails if one that passes directly does not pass through the
proxy. Needs Node.js 22, and `toolgate` on PATH or in TOOLGATE. CI does not run it, since the server
that the suite was written for is in no registry.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import TOOLGATE, listening

SUITE = ["npx", "--yes", "@modelcontextprotocol/conformance@0.2.0-alpha.11", "server"]
# The suite calls tools that its server does not list.
PROXY = [TOOLGATE, "proxy", "--allow-unlisted"]

# How often each check had each status: a scenario may repeat a check.
Results = defaultdict[str, Counter[str]]


def run_suite(url: str, revision: str) -> Results:
    results: Results = defaultdict(Counter)
    with TemporaryDirectory() as folder:
        command = [*SUITE, "--url", url, "--requirements", revision, "--output-dir", folder]
        suite = subprocess.run(command, capture_output=True, text=True, check=False)
        for file in Path(folder).glob("*/checks.json"):
            scenario = re.sub(r"^server-|-\d{4}-\d\d-\d\dT.*", "", file.parent.name)
            for check in json.loads(file.read_bytes()):
                if check["status"] != "INFO":
                    results[f"{scenario}/{check['id']}"][check["status"]] += 1
    if not any(statuses["SUCCESS"] for statuses in results.values()):
        sys.exit(f"no check passed at {url}:\n{suite.stdout}{suite.stderr}")
    return results


def describe(statuses: Counter[str]) -> str:
    counts = [f"{count} {status.lower()}" for status, count in sorted(statuses.items())]
    return ", ".join(counts) or "not run"


def compare(direct: Results, proxied: Results) -> bool:
    """Prints the differences, and says whether the proxy lost nothing."""
    print(f"  directly: {describe(sum(direct.values(), Counter()))}")
    print(f"  proxied:  {describe(sum(proxied.values(), Counter()))}")
    for check in sorted(direct.keys() | proxied.keys()):
        if direct[check] != proxied[check]:
            print(f"  {check}: {describe(direct[check])} -> {describe(proxied[check])}")
    return all(proxied[check]["SUCCESS"] >= direct[check]["SUCCESS"] for check in direct)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="the endpoint of a running server")
    parser.add_argument("--stdio", action="store_true", help="use two proxies, joined by stdio")
    options = parser.parse_args()
    server = ["--url", options.url]
    if options.stdio:
        server = ["--", *PROXY, *server]

    verdicts = []
    for revision in ("2025-11-25", "2026-07-28"):
        print(revision, flush=True)
        direct = run_suite(options.url, revision)
        with listening(*PROXY, "--listen", "0", *server) as url:
            verdicts.append(compare(direct, run_suite(url, revision)))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
