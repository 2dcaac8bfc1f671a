"""For every registered view, a scene is plain data, and building it does not change the session."""

import pytest
from msgspec import Struct
from msgspec.structs import astuple

from tests.lessons.uploading import upload_file
from tests.support import VIEWS, HeadlessClient
from ui.scene.expression import Expression

QUERIES = ["", "data=upload", "data=upload&reveal=1&my_theta0=1&edit=1", "problem=7"]


def list_callables(value, visited_ids):
    if id(value) in visited_ids:
        return []
    visited_ids[id(value)] = value  # Keeping the value alive prevents the reuse of its id.
    match value:
        case Struct():
            children = astuple(value)
        case Expression():
            children = (*value.args, value.precomputed)
        case dict():
            children = value.values()
        case list() | tuple():
            children = value
        case _:
            return [value] if callable(value) else []
    return [item for child in children for item in list_callables(child, visited_ids)]


def create_client_with_user_state():
    """Return a client whose storage has a data set and a lecture."""
    client = HeadlessClient("data")
    upload_file(client, "a.csv", b"size,price\n1,2\n2,3\n4,4\n")
    data_keys = set(client.storage_entries)
    assert set(client.navigate("descent").send("add-scene").storage_entries) > data_keys > set()
    return client


@pytest.mark.parametrize(("page", "view"), VIEWS)
@pytest.mark.parametrize("create_client", [HeadlessClient, create_client_with_user_state])
def test_scene_is_plain_data_and_building_it_has_no_side_effects(page, view, create_client):
    client = create_client()
    session, entries = client.handler.session, dict(client.storage_entries)
    data = session.datasets.data
    for query in QUERIES:
        client.route = {"page": page, "query": f"view={view}&{query}", "typed_keys": None}
        rendered = client.send("open").page
        assert not list_callables([rendered.scene, rendered.chrome], {})
        assert client.send("open").storage_entries == entries
        assert session.datasets.data is data
