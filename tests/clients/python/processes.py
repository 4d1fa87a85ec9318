"""Starts programs that serve HTTP on loopback."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

TOOLGATE = os.environ.get("TOOLGATE", "toolgate")
TIME_OVER_HTTP = [sys.executable, str(Path(__file__).with_name("time_over_http.py"))]


@contextmanager
def listening(*command: str, env: dict[str, str] | None = None) -> Iterator[str]:
    """Runs a program, and gives the URL that it announces on standard error."""
    with subprocess.Popen(
        command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr
        log = ""
        while not (announced := re.search(r"listening on (http\S+)", log)):
            line = process.stderr.readline()
            if not line:
                raise RuntimeError(f"{command} ended without listening:\n{log}")
            log += line
        # A full pipe would stop the program.
        drain = Thread(target=process.stderr.read)
        drain.start()
        try:
            yield announced[1]
        finally:
            process.terminate()
            drain.join()
