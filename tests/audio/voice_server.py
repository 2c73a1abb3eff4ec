"""A loopback server in the layout of the reference voice, which can misbehave."""

import io
import threading
import time
from collections import Counter
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import numpy as np
import pytest
import soundfile

from tutor.acoustics.resynthesis import hum
from tutor.audio import voice_install


@cache
def mp3():
    buffer = io.BytesIO()
    soundfile.write(buffer, hum(np.r_[[np.nan] * 10, [200.0] * 40, [np.nan] * 10]), 16000, format="MP3")
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path)
        self.server.requests[path] += 1
        if self.server.refuses():
            self.send_response(429)
            self.send_header("Retry-After", self.server.retry_after(self))
            self.end_headers()
            return
        fault = self.server.faults.get(path, self.server.faults.get("*"))
        if fault == "stall":
            self.server.released.wait(60)
            return
        if isinstance(fault, int):
            self.send_error(fault)
            return
        body = b"<html>Sign in to the school network</html>" if fault == "corrupt" else mp3()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        cut = fault == "cut" or (fault == "cut once" and self.server.requests[path] == 1)
        self.wfile.write(body[: len(body) * 3 // 4] if cut else body)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    allowance = None
    """How many requests it answers before it wants a second's rest."""
    resting_until, refusals, counting = 0.0, 0, threading.Lock()

    def retry_after(self, handler):
        return "1"

    def refuses(self):
        with self.counting:
            if self.allowance is not None:
                self.allowance -= 1
                if self.allowance < 0:
                    self.allowance, self.resting_until = None, time.monotonic() + 1
            resting = time.monotonic() < self.resting_until
            self.refusals += resting
            return resting


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Every test of a module that imports this downloads from here, and never from the real address."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.requests, server.faults, server.released = Counter(), {}, threading.Event()
        monkeypatch.setattr(voice_install, "ADDRESS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(voice_install, "RETRY_S", 0.01)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
        voice_install._PAUSES.clear()
