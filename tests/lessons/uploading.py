"""Uploading a file through a `HeadlessClient`, and querying its scene."""

import base64

from tests.support import collect_strings, find_widgets

ADS_CSV = b"id,TV,Radio,Sales\n1,230,37,22\n2,44,39,10\n3,17,NA,9\n4,151,41,18\n5,180,10,12\n6,8,48,7\n"


def build_chunk(name, content, start=0, end=None):
    part = base64.b64encode(content[start:end]).decode()
    return {"action": "upload", "name": name, "size": len(content), "offset": start, "content": part}


def upload_file(client, name, content):
    return client.send("chunk", build_chunk(name, content))


def confirm_replacement(client):
    return client.send(get_control(client, "confirm-replacement")["action"])


def replace_with_file(client, name, content):
    return confirm_replacement(upload_file(client, name, content))


def encode_csv(columns, header="a,b,c"):
    rows = (",".join(map(repr, row)) for row in zip(*(column.tolist() for column in columns), strict=True))
    return "\n".join([header, *rows, ""]).encode()


def get_points(client):
    return list(zip(client.context.unscaled_data.x.tolist(), client.context.unscaled_data.y.tolist(), strict=True))


def get_page_text(client):
    return " | ".join([*collect_strings(client.scene), client.result.get("status_message", ""), client.error])


def get_control(client, action):
    return find_widgets(client.scene, action=action)[0]
