"""A real server on loopback, for the tests of the server and of what calls it."""

import threading
from contextlib import contextmanager

import httpx

from wellworn.api.memory import session_of
from wellworn.interfaces.web.listening import Listening
from wellworn.interfaces.web.server.app import create_app
from wellworn.team.server import tokens


class Served:
    """`memory` is the store's own, and `secrets` holds a token of each role for its project."""

    def __init__(self, memory, rate, tls, like):
        self.memory, self.session = memory, session_of(memory)
        roles = ("read", "write", "admin")
        self.secrets = like.secrets if like else {role: self.token(role, role) for role in roles}
        self.app = create_app(memory, rate=rate)
        self.listening = Listening(self.app, "127.0.0.1", 0, tls)
        self.address = self.listening.address
        self.http = httpx.Client(base_url=self.address, trust_env=False, timeout=60, verify=False)

    def token(self, name, role="write", projects=("shop",), **options):
        return tokens.create(self.memory, name, role, projects, **options)[1]

    def send(self, method, path, secret="write", headers=(), **options):
        secret = self.secrets.get(secret, secret)
        signed = {"Authorization": f"Bearer {secret}"} if secret else {}
        return self.http.request(method, path, headers={**signed, **dict(headers)}, **options)

    def post(self, path, body=None, secret="write", status=200, **options):
        response = self.send("POST", path, secret, json=body, **options)
        assert response.status_code == status, response.text
        return response.json()

    def tool(self, name, arguments, secret="write", **options):
        params = {"name": name, "arguments": arguments}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        accept = {"Accept": "application/json, text/event-stream"}
        return self.send("POST", "/mcp", secret, accept, json=call, **options)


@contextmanager
def serving(memory, rate=10**6, tls=None, like=None):
    """`like` is another server on the same store, whose tokens this one takes."""
    served = Served(memory, rate, tls, like)
    thread = threading.Thread(target=served.listening.serve)
    thread.start()
    try:
        with served.http:
            yield served
    finally:
        served.listening.stop()
        thread.join()
