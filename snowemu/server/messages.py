"""HTTP requests and responses, and the envelope in which Snowflake answers."""

from __future__ import annotations

import gzip
import io
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, TypeVar

import msgspec

from snowemu.exceptions import Error, InternalError

T = TypeVar("T")

NO_ERROR_NUMBER = "-1"
"""Connector 4 crashes on an error whose code is null."""
_BYTES_INFLATED_AT_ONCE = 1 << 20


class HttpError(Exception):
    """A request is refused. Connector 4 sends it again and again after 400, 403, 405, 408, 429 or any 5xx."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.message = message


def too_large(most: int) -> HttpError:
    return HttpError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"snowemu allows at most {most:,} bytes here.")


def fault() -> Error:
    return InternalError("snowemu could not answer this request. The server's log says where.", 603, "XX000")


@dataclass(eq=False)
class Peer:
    """One connection to the server."""

    address: str
    local_address: str
    is_open: bool = True
    is_trusted: bool = False
    """Whether it has shown the password, a token or a URL that the server gave out."""


@dataclass(frozen=True)
class Request:
    """A request whose body is still unread, so that nothing is held for a client that may not ask."""

    method: str
    path: str
    query: Mapping[str, str]
    headers: Mapping[str, str]
    """By their names in lower case."""
    scheme: str
    peer: Peer
    read_body: Callable[[int], bytes]
    """Takes the most bytes to accept."""

    @property
    def base_url(self) -> str:
        """The server's address as the client knows it, which may be through a forwarded port."""
        return f"{self.scheme}://{self.headers['host']}"

    def read_json(self, shape: type[T], most: int) -> T:
        body = self.read_body(most)
        try:
            if self.headers.get("content-encoding") == "gzip":
                body = _inflated(body, most)
            return msgspec.json.decode(body or b"{}", type=shape)
        except msgspec.ValidationError as error:
            problem = f"The request is not as the protocol has it: {error}."
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            problem = "The request is not valid JSON in UTF-8."
        except (OSError, EOFError, zlib.error):
            problem = "The request is not valid gzip."
        raise HttpError(HTTPStatus.UNPROCESSABLE_ENTITY, problem)


def _inflated(body: bytes, most: int) -> bytes:
    inflated = io.BytesIO()
    with gzip.open(io.BytesIO(body)) as source:
        while piece := source.read(_BYTES_INFLATED_AT_ONCE):
            inflated.write(piece)
            if inflated.tell() > most:
                raise too_large(most)
    return inflated.getvalue()


@dataclass(frozen=True)
class Response:
    body: bytes = b""
    content_type: str = "application/octet-stream"
    status: HTTPStatus = HTTPStatus.OK
    reason: str = ""
    """In place of the status's usual phrase. It is all that some clients show of a refusal."""
    headers: Mapping[str, str] = field(default_factory=dict)


def success(data: Mapping[str, Any] | None = None, code: str | None = None) -> Response:
    return _envelope(True, code, None, data)


def failure(error: Error) -> Response:
    code = error_code(error)
    data = {"errorCode": code, "sqlState": error.sqlstate or "HY000", "queryId": error.sfqid or ""}
    return _envelope(False, code, error.msg, data)


def refusal(error: HttpError) -> Response:
    body = _envelope(False, str(error.status.value), error.message, None)
    reason = ascii(error.message)[1:-1]
    return Response(body.body, body.content_type, error.status, reason)


def error_code(error: Error) -> str:
    return NO_ERROR_NUMBER if error.errno is None else f"{error.errno:06d}"


def _envelope(
    worked: bool, code: str | None, message: str | None, data: Mapping[str, Any] | None
) -> Response:
    content = {"success": worked, "code": code, "message": message, "data": data or {}}
    return Response(msgspec.json.encode(content), "application/json")
