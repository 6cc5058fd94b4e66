"""Calls the map table's server as its page does."""

import json
import struct
from http.client import HTTPConnection
from typing import Any

from product import PATIENCE_SECONDS, Address


def packet(table: str, call: dict[str, Any], files: dict[str, bytes]) -> bytes:
    blobs = [[name, len(content)] for name, content in files.items()]
    text = json.dumps({"body": {"table": table, "call": call}, "blobs": blobs}).encode()
    return b"".join([struct.pack("<I", len(text)), text, *files.values()])


def post(address: Address, body: bytes) -> Any:
    """The JSON of the answer."""
    connection = HTTPConnection(*address, timeout=PATIENCE_SECONDS)
    connection.request("POST", "/call", body)
    with connection.getresponse() as response:
        answer = response.read()
    assert response.status == 200, answer
    return json.loads(answer[4 : 4 + struct.unpack_from("<I", answer)[0]])["body"]


class Page:
    def __init__(self, address: Address, table: str = "a") -> None:
        self.address, self.table = address, table
        self.call("start")

    def answer(self, name: str, files: dict[str, bytes] | None = None, /, **fields: object) -> Any:
        return post(self.address, packet(self.table, {"name": name, **fields}, files or {}))

    def call(self, name: str, files: dict[str, bytes] | None = None, /, **fields: object) -> Any:
        answer = self.answer(name, files, **fields)
        assert "error" not in answer, answer["error"]
        return answer

    def refusal(self, name: str, files: dict[str, bytes] | None = None, /, **fields: object) -> str:
        return str(self.answer(name, files, **fields)["error"])
