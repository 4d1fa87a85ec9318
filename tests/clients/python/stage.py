"""Runs a command while two real servers can be reached by every route through the proxy.

The command finds the routes, and the calls to try on them, as JSON in MCP_STAGE.
"""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from processes import TIME_OVER_HTTP, TOOLGATE, listening

TYPESCRIPT = Path(__file__).resolve().parents[1] / "typescript"
EVERYTHING = str(TYPESCRIPT / "node_modules/@modelcontextprotocol/server-everything/dist/index.js")


def routes(stack: ExitStack, over_stdio: list[str], over_http: list[str]) -> dict[str, object]:
    """The ways to a server. Each is a command for the client to start, or a URL."""
    proxy = [TOOLGATE, "proxy"]
    child = ["--", *over_stdio]
    url = ["--url", stack.enter_context(listening(*over_http))]
    return {
        "direct": over_stdio,
        "proxied": {
            "stdio to a child": [*proxy, *child],
            "stdio to a URL": [*proxy, *url],
            "HTTP to a child": stack.enter_context(listening(*proxy, "--listen", "0", *child)),
            "HTTP to a URL": stack.enter_context(listening(*proxy, "--listen", "0", *url)),
        },
    }


def everything(stack: ExitStack) -> dict[str, object]:
    """npm's @modelcontextprotocol/server-everything."""
    on_loopback = ["--import", (TYPESCRIPT / "build/loopback.js").as_uri()]
    return {
        **routes(stack, ["node", EVERYTHING], ["node", *on_loopback, EVERYTHING, "streamableHttp"]),
        "isModern": False,
        "valid": [
            {"name": "echo", "arguments": {"message": 'two\nlines, "é" and 🦀'}},
            {"name": "get-sum", "arguments": {"a": 1.5, "b": 2}},
            {"name": "get-structured-content", "arguments": {"location": "Chicago"}},
            {"name": "get-tiny-image", "arguments": {}},
        ],
        "invalid": {"name": "get-resource-links", "arguments": {"count": 11}},
        "report": "Invalid arguments:\n/count: must be at most 10",
    }


def time(stack: ExitStack) -> dict[str, object]:
    """PyPI's mcp-server-time."""
    over_stdio = [sys.executable, "-m", "mcp_server_time", "--local-timezone", "UTC"]
    # The result holds today's date, so ask about a place where midnight is far off.
    at_noon = f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"
    conversion = {"source_timezone": at_noon, "time": "09:30", "target_timezone": "Asia/Tokyo"}
    return {
        **routes(stack, over_stdio, TIME_OVER_HTTP),
        "isModern": True,
        "valid": [{"name": "convert_time", "arguments": conversion}],
        "invalid": {"name": "get_current_time", "arguments": {}},
        "report": 'Invalid arguments:\n(root): missing required property "timezone"',
    }


if __name__ == "__main__":
    with ExitStack() as running:
        stage = json.dumps({"everything": everything(running), "time": time(running)})
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "MCP_STAGE": stage}))
