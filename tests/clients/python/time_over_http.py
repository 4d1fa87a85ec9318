"""Serves PyPI's mcp-server-time, whose own command has only stdio, over HTTP on loopback.

With a PEM file of a key and its certificate as the argument, it serves HTTPS.
"""

import socket
import sys

import uvicorn
from mcp_server_time.server import create_server

certificate = sys.argv[1] if len(sys.argv) > 1 else None
app = create_server("UTC").streamable_http_app()
config = uvicorn.Config(app, ssl_certfile=certificate, timeout_graceful_shutdown=1)
with socket.create_server(("127.0.0.1", 0)) as listener:
    scheme = "https" if certificate else "http"
    print(f"listening on {scheme}://127.0.0.1:{listener.getsockname()[1]}/mcp", file=sys.stderr)
    uvicorn.Server(config).run([listener])
