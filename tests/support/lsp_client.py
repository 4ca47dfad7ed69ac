"""A small client of `kshelf lsp`, for the protocol test and the benchmark."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

Json = Any


def framed(content: Json) -> bytes:
    """Bytes go as they are; anything else gets the members that every message has."""
    body = content if isinstance(content, bytes) else json.dumps({"jsonrpc": "2.0", **content}).encode()
    return b"Content-Length: %d\r\n\r\n" % len(body) + body


def point(line: int, character: int) -> Json:
    return {"line": line, "character": character}


class Client:
    def __init__(self, program: str, folder: Path, *arguments: str) -> None:
        variables = {name: value for name, value in os.environ.items() if name != "KSHELF_KB"}
        self.process = subprocess.Popen([program, "lsp", *arguments], cwd=folder, env=variables,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.notifications: list[Json] = []
        self.last_id = 0
        self.version = 0

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self) -> Json:
        assert self.process.stdout
        name, _, length = self.process.stdout.readline().partition(b": ")
        assert name == b"Content-Length" and self.process.stdout.readline() == b"\r\n", f"no header: {name!r}"
        return json.loads(self.process.stdout.read(int(length)))

    def response(self) -> Json:
        while "id" not in (message := self.read()):
            self.notifications.append(message)
        return message

    def notify(self, method: str, params: Json = None) -> None:
        self.write(framed({"method": method, "params": params}))

    def request(self, method: str, params: Json = None) -> Json:
        self.last_id += 1
        self.write(framed({"id": self.last_id, "method": method, "params": params}))
        response = self.response()
        assert response["id"] == self.last_id, response
        return response

    def initialize(self, capabilities: Json = None) -> Json:
        result = self.request("initialize", {"processId": None, "capabilities": capabilities or {}})["result"]
        self.notify("initialized", {})
        return result

    def diagnostics(self, uri: str) -> list[Json]:
        """Waits for the next that are published for the document."""
        while True:
            message = self.read()
            if message["method"] == "textDocument/publishDiagnostics" and message["params"]["uri"] == uri:
                return list(message["params"]["diagnostics"])

    def open(self, uri: str, text: str, language: str = "python") -> list[Json]:
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": uri, "languageId": language, "version": self.version, "text": text}})
        return self.diagnostics(uri)

    def change(self, uri: str, *changes: Json) -> list[Json]:
        self.version += 1
        self.notify("textDocument/didChange",
                    {"textDocument": {"uri": uri, "version": self.version}, "contentChanges": changes})
        return self.diagnostics(uri)

    def close(self) -> int:
        """Ends the server's input, and gives its exit code."""
        if self.process.stdout and not self.process.stdout.closed:
            self.process.communicate()
        return self.process.wait()
