"""The limits of live classes. docs/teaching.md states them."""

MAX_ROOM_COUNT = 10
MAX_STUDENT_COUNT = 400
"""In one room."""
MAX_CONNECTION_COUNT = 500
"""The students' connections to all rooms together. Each one holds a thread."""
MAX_ROUND_COUNT = 3
MAX_POLL_COUNT = 100
ROOM_TIMEOUT_SECONDS = 30 * 60
"""A room is removed this long after its lecturer's tab last reached the server."""
MAX_CLASS_SECONDS = 12 * 3600
