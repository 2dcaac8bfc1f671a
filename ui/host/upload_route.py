"""The HTTP route for the chunks of a large file. Only an `st.App` can have one, so a plain `streamlit run` has none.

A chunk in a component's request is base64 inside JSON, which Streamlit copies and parses several times in a script run.
`st.file_uploader` is no alternative: it accepts a file before the app can defer it, and has no API to release one.
"""

from http import HTTPStatus

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ui.session.uploads import UploadQueue, UploadQueueFullError


def create_upload_route(queue: UploadQueue) -> Route:
    """Return the route, and make `queue` offer it to clients. The last byte of a file must come through its session."""

    async def put_chunk(request: Request) -> Response:
        slot, offset = queue.find_slot(request.path_params["token"]), request.path_params["offset"]
        if slot is None:
            return Response(status_code=HTTPStatus.NOT_FOUND)
        try:
            async for content in request.stream():
                if offset + len(content) >= slot.size:
                    return Response(status_code=HTTPStatus.CONTENT_TOO_LARGE)
                queue.write_chunk(slot, offset, content)
                offset += len(content)
        except UploadQueueFullError, ClientDisconnect:
            return Response(status_code=HTTPStatus.CONFLICT)
        return Response(status_code=HTTPStatus.NO_CONTENT)

    queue.has_http_route = True
    # Streamlit does not put `server.baseUrlPath` before an app's own routes.
    return Route("/{base:path}upload/{token}/{offset:int}", put_chunk, methods=["PUT"])
