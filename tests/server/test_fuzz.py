"""Whatever is sent, the server answers with a cause, keeps serving and loses no row.

SNOWEMU_TEST_DAMAGED sets the number of requests of each kind.
"""

import copy
import gzip
import json
import os
import random
import re
import socket
from urllib.parse import quote, urlencode

import pytest

from snowemu.server.execution import Execution

COUNT = int(os.environ.get("SNOWEMU_TEST_DAMAGED", 60))
INTERNAL_ERROR = "000603"
TEXTS = [
    *("", " ", "\0", "é😀", "\ud800", "'", '"', '"a', "a.b.c.d", "%", "../x", "a\r\nb", "x" * 300, "²"),
    *(
        "0",
        "1",
        "-1",
        "1.5",
        "1e400",
        "1e999999999",
        "1e-999999999",
        "nan",
        "sNaN",
        "-inf",
        "9" * 39,
        "9" * 5000,
    ),
    *("true", "null", "[1, NaN]", '{"a": "\\ud800"}', "[" * 600 + "]" * 600, "0 0", "0 2880", "1 1500", "ff"),
    *("253402300799999999999 2800", "-62135596800000000000", "UTC", "ARROW", "JSON", "YYYY"),
]
VALUES = [
    *TEXTS,
    None,
    True,
    False,
    0,
    2,
    -1,
    1.5,
    1e308,
    2**63,
    10**40,
    [],
    [None],
    ["1", 2],
    [[]],
    {},
    {"a": []},
]
TYPES = [
    *("ANY", "TEXT", "VARIANT", "FIXED", "REAL", "BOOLEAN", "BINARY", "DATE", "TIME", "OBJECT", "ARRAY"),
    *("TIMESTAMP_NTZ", "TIMESTAMP_LTZ", "TIMESTAMP_TZ"),
]
PARAMETERS = [
    *("MULTI_STATEMENT_COUNT", "TIMEZONE", "AUTOCOMMIT", "QUERY_TAG", "WEEK_START", "LOCK_TIMEOUT"),
    *(
        "DATE_OUTPUT_FORMAT",
        "BINARY_OUTPUT_FORMAT",
        "CLIENT_RESULT_CHUNK_SIZE",
        "CLIENT_OTHER",
        "SEARCH_PATH",
    ),
    *("STATEMENT_TIMEOUT_IN_SECONDS", "ROWS_PER_RESULTSET", "PYTHON_CONNECTOR_QUERY_RESULT_FORMAT"),
]
STATEMENTS = [
    *(
        "select ?, ?",
        "select :2 || :1, current_date",
        "select ?; select ?",
        "select * from identifier(?) limit ?",
    ),
    *(
        "insert into sink (s, n) values (?, ?)",
        "insert into sink (v, t) select ?, ?",
        "delete from sink where n in (?, ?)",
    ),
    *("put file:///a.csv @~", "get @~ file:///b", "select system$cancel_query(?)"),
]
HEADERS = [
    *("Content-Length", "Content-Encoding", "Transfer-Encoding", "Expect", "Connection", "Host", "Upgrade"),
    "Authorization",
]
HEADER_VALUES = [
    "gzip",
    "GZIP",
    "chunked",
    "100-continue",
    "close",
    "-1",
    "2, 2",
    "9" * 19,
    "9" * 5000,
    "",
    "\xff",
]


class Fuzzer:
    def __init__(self, served, seed):
        self.served, self.chance = served, random.Random(seed)
        self.client = served.logged_in(CLIENT_APP_ID="PythonConnector")
        self.client.rows("create table sink (s text, n number(9, 2), v variant, t timestamp_tz)")
        self.query_id = self.client.query("create table kept as select 42 as n")["data"]["queryId"]
        self.folder = self.client.query("put file:///a.csv @~")["data"]["stageInfo"]["location"]

    def pick(self, choices):
        return copy.deepcopy(self.chance.choice(choices))

    def damaged(self, body):
        """With a value of any type at any place, or a key of any spelling."""
        key = self.chance.choice(list(body))
        if isinstance(body[key], dict) and body[key] and self.chance.random() < 0.8:
            return body | {key: self.damaged(body[key])}
        if self.chance.random() < 0.2:
            return {self.pick(TEXTS) if name == key else name: value for name, value in body.items()}
        return body | {key: self.pick(VALUES)}

    def damaged_bytes(self, content):
        start = self.chance.randrange(len(content))
        junk = self.chance.choice([b"", self.chance.randbytes(2), b"\r\n", content[start // 2 : start]])
        return content[:start] + junk + content[start + self.pick([0, 1, 3, len(content)]) :]

    def in_url(self):
        return self.pick(TEXTS).encode(errors="surrogatepass")

    def login(self):
        fields = ("LOGIN_NAME", "CLIENT_APP_ID", "CLIENT_APP_VERSION", "TOKEN")
        data = {"PASSWORD": self.served.password, self.pick(fields): self.pick(TEXTS)}
        body = {"data": data | {"SESSION_PARAMETERS": {self.pick(PARAMETERS): self.pick(VALUES)}}}
        names = self.chance.sample(
            ["databaseName", "schemaName", "roleName", "warehouse"], self.pick([0, 1, 2])
        )
        path = "/session/v1/login-request?" + urlencode({name: self.in_url() for name in names})
        answer = self.send("POST", path, self.pick([body, body, self.damaged(body)]))
        if answer["success"]:
            token = {"Authorization": f'Snowflake Token="{answer["data"]["token"]}"'}
            query = {"sqlText": "select current_user(), current_date, x'00'"}
            self.send("POST", "/queries/v1/query-request", query, token)
            self.send("POST", "/session?delete=true", None, token)

    def query_body(self):
        return {
            "sqlText": self.pick(STATEMENTS),
            "bindings": {"1": {"type": "TEXT", "value": "sink"}, "2": {"type": "FIXED", "value": "1"}},
            "parameters": {self.pick(PARAMETERS): self.pick(VALUES)} if self.pick([True, False]) else {},
            self.pick(["describeOnly", "isInternal", "asyncExec", "bindStage"]): None,
        }

    def query(self):
        path = f"/queries/v1/query-request?requestId={quote(self.in_url())}{self.chance.random()}"
        answer = self.send("POST", path, self.damaged(self.query_body()))
        if url := answer["data"].get("getResultUrl"):
            self.send("GET", url)

    def bindings(self):
        rows = self.pick([1, 1, 2])
        bound = {"1": {"type": "TEXT", "value": ["1"] * rows}, "2": {"type": "ANY", "value": [None] * rows}}
        bound[self.pick("12")] = {"type": self.pick(TYPES), "value": [self.pick(TEXTS)] * rows}
        self.send("POST", "/queries/v1/query-request", {"sqlText": self.pick(STATEMENTS), "bindings": bound})

    def ids(self):
        name = quote(self.pick([self.in_url(), self.damaged_bytes(self.query_id.encode())]), safe="")
        method, path = self.pick(
            [
                ("GET", f"/queries/{name}/result"),
                ("GET", f"/monitoring/queries/{name}"),
                ("POST", f"/queries/{name}/abort-request"),
                ("POST", "/queries/v1/abort-request"),
                ("GET", f"/results/{self.query_id}/{name}/0"),
                (self.pick(["GET", "HEAD", "PUT"]), f"/{self.folder}{name}"),
            ]
        )
        self.send(method, path, {"requestId": self.pick(VALUES)})

    def bodies(self):
        content = json.dumps(self.query_body()).encode()
        packed = gzip.compress(content, mtime=0)
        body = self.pick([self.damaged_bytes(packed), gzip.compress(self.damaged_bytes(content)), content])
        self.send("POST", "/queries/v1/query-request", body, {"Content-Encoding": "gzip"})

    def heads(self):
        body = '{"sqlText": "select 1"}'
        headers = {"Host": "127.0.0.1", "Authorization": f'Snowflake Token="{self.client.token}"'}
        headers |= {"Content-Length": len(body), self.pick(HEADERS): self.pick(HEADER_VALUES)}
        start = f"{self.pick(['POST', 'POST', 'HEAD', 'CONNECT'])} /queries/v1/query-request"
        lines = [
            f"{start} HTTP/{self.pick(['1.1', '1.1', '1.0'])}",
            *(f"{k}: {v}" for k, v in headers.items()),
        ]
        request = "\r\n".join([*lines, "", body]).encode("latin-1")
        request = self.pick([request, request * 2, self.damaged_bytes(request) or request])
        with socket.create_connection(("127.0.0.1", self.served.port), timeout=30) as connection:
            connection.sendall(request)
            connection.shutdown(socket.SHUT_WR)
            answer = b"".join(iter(lambda: connection.recv(1 << 16), b""))
        assert re.match(rb"HTTP/1.1 ([124]\d\d|501) ", answer), request
        assert not self.faults(), request

    def send(self, method, path, body=None, headers=None):
        status, content = self.client.send(method, path, body, headers)
        answer = json.loads(content) if content else {"success": status == 200, "code": None, "message": "-"}
        request = f"{method} {path:.200} {body!r:.600}"
        assert status < 500, request
        assert not self.faults(), request
        assert answer["success"] or (answer["message"] and answer["code"] != INTERNAL_ERROR), request
        return answer

    def faults(self):
        return [line for line in self.served.log if "fault" in line]


@pytest.mark.parametrize("kind", ["login", "query", "bindings", "ids", "bodies", "heads"])
def test_a_damaged_request_is_answered(serve, capfd, kind):
    fuzzer = Fuzzer(serve(), seed=1)
    for _ in range(COUNT):
        getattr(fuzzer, kind)()
    assert fuzzer.served.logged_in().rows("select n from kept") == [["42"]]
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"bindings": {"1": {"type": "FIXED", "value": "sNaN"}}}, "Invalid bind value (sNaN)"),
        ({"parameters": {"LOCK_TIMEOUT": "9" * 5000}}, "invalid value"),
    ],
)
def test_a_number_that_python_cannot_convert_is_named(served, fields, message):
    assert message in served.logged_in().query("select 1", **fields)["message"]


def test_a_fault_of_the_server_does_not_pass_for_a_cancellation(serve, monkeypatch):
    served = serve()
    client = served.logged_in()
    with monkeypatch.context() as patch:
        patch.setattr(Execution, "run", lambda execution: 1 / 0)
        assert client.query("select 1")["code"] == INTERNAL_ERROR
    assert "ZeroDivisionError" in served.log[-1]
    assert client.rows("select 1") == [["1"]]
