"""The HTTP route for chunks, on a real server on 127.0.0.1."""

import base64
import http.client
import socket
import threading

import pytest
import uvicorn
from starlette.applications import Starlette

from ui.host.upload_route import create_upload_route
from ui.session.uploads import SMALL_FILE_BYTES, UploadChunk, UploadQueue, UploadQueueFullError, UploadReceiver

CONTENT = bytes(range(251)) * (SMALL_FILE_BYTES // 100)


@pytest.fixture
def queue():
    return UploadQueue(len(CONTENT))


@pytest.fixture
def put_chunk(queue):
    server = uvicorn.Server(uvicorn.Config(Starlette(routes=[create_upload_route(queue)]), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()

        def send_request(token, start, stop, base=""):
            connection = http.client.HTTPConnection(*listener.getsockname())
            connection.request("PUT", f"{base}/upload/{token}/{start}", CONTENT[start:stop])
            status = connection.getresponse().status
            connection.close()
            return status

        yield send_request
        server.should_exit = True
        thread.join()


def send_chunk(receiver, start, stop):
    content = base64.b64encode(CONTENT[start:stop]).decode()
    return receiver.receive_chunk(UploadChunk("upload", "a.csv", len(CONTENT), start, content))


def start_upload(queue):
    send_chunk(receiver := UploadReceiver(queue), 0, 0)
    return receiver, receiver.http_token


def test_a_server_without_the_route_offers_no_token(queue):
    assert start_upload(queue)[1] == ""


def test_chunks_from_both_transports_form_the_file_even_if_one_is_repeated_late(queue, put_chunk):
    receiver, token = start_upload(queue)
    assert put_chunk(token, 0, 1000) == 204
    assert send_chunk(receiver, 1000, 5000) is None
    assert put_chunk(token, 5000, -1, base="/course/lab") == 204
    assert put_chunk(token, 1000, 5000) == 204
    file = send_chunk(receiver, len(CONTENT) - 1, None)
    assert file.content == CONTENT
    assert put_chunk(token, 0, 1000) == 404


def test_the_route_rejects_a_gap_the_last_byte_and_an_unknown_token(queue, put_chunk):
    receiver, token = start_upload(queue)
    assert put_chunk(token, 10, 20) == 409
    assert put_chunk(token, len(CONTENT) - 1, None) == 413
    assert put_chunk("unknown", 0, 10) == 404
    with pytest.raises(UploadQueueFullError):
        send_chunk(receiver, len(CONTENT) - 1, None)


def test_a_cancelled_upload_loses_its_token_and_frees_its_slot(queue, put_chunk):
    receiver, token = start_upload(queue)
    assert put_chunk(token, 0, 10) == 204
    receiver.cancel()
    assert put_chunk(token, 10, 20) == 404
    assert start_upload(queue)[1] not in ("", token)
