"""The delaying relay, against an echo server."""

import random
import socket
import socketserver
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from scripts.harness import Server
from scripts.relay import Relay


class EchoHandler(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            while chunk := self.request.recv(65536):
                self.request.sendall(chunk)


@pytest.fixture
def delayed_relay():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), EchoHandler) as echo:
        threading.Thread(target=echo.serve_forever, args=(0.01,)).start()
        port = echo.server_address[1]
        with Relay(Server(f"http://127.0.0.1:{port}", port, 0, Path()), round_trip_ms=100) as relay:
            yield relay
        echo.shutdown()


def connect(relay):
    return socket.create_connection(("127.0.0.1", relay.port), timeout=10)


def exchange_byte(connection):
    with suppress(ConnectionError):
        connection.sendall(b"?")
        return connection.recv(1)
    return b""


def test_bytes_are_delayed_complete_and_in_order(delayed_relay):
    sent = random.Random(0).randbytes(5_000_000)
    with connect(delayed_relay) as connection, connection.makefile("rb") as reader:
        start = time.monotonic()
        assert exchange_byte(connection) == b"?"
        assert time.monotonic() - start >= 0.099
        connection.sendall(sent)
        connection.shutdown(socket.SHUT_WR)
        assert reader.read() == sent


def test_a_cut_drops_old_and_new_connections_until_it_is_restored(delayed_relay):
    with connect(delayed_relay) as old:
        assert exchange_byte(old) == b"?"
        delayed_relay.cut()
        assert exchange_byte(old) == b""
    with connect(delayed_relay) as during:
        assert exchange_byte(during) == b""
    delayed_relay.restore()
    with connect(delayed_relay) as after:
        assert exchange_byte(after) == b"?"
