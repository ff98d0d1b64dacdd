"""The requests of Snowflake's protocol, and how each is answered."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from http import HTTPStatus
from typing import Any

from snowemu.engine import EMULATED_VERSION, Query, Result, Session, Transfer
from snowemu.exceptions import Error, NotSupportedError, ProgrammingError
from snowemu.server import access, transfers
from snowemu.server.bodies import AbortRequest, LoginRequest, QueryRequest
from snowemu.server.messages import HttpError, Request, Response, error_code, failure, fault, refusal, success
from snowemu.server.replies import Recent, Reply
from snowemu.server.sessions import RemoteSession, Sessions, session_is_gone

_IN_PROGRESS = "333333"
_IN_PROGRESS_DETACHED = "333334"
_AUTHORIZATION = re.compile(r'Snowflake Token="([^"]*)"')


class Endpoints:
    def __init__(
        self, holder: Session, sessions: Sessions, password: str, host_names: Collection[str]
    ) -> None:
        self._holder = holder
        self._sessions = sessions
        self._limits = sessions.limits
        self._password = password
        self._host_names = host_names
        self._transfers: Recent[tuple[RemoteSession, Transfer]] = Recent(self._limits.requests_remembered)
        routes: dict[str, Callable[..., Response]] = {
            r"POST /queries/v1/query-request": self._query,
            r"POST /queries/v1/abort-request": self._abort_request,
            r"POST /queries/([^/]+)/abort-request": self._abort_query,
            r"GET /queries/([^/]+)/result": self._result,
            r"GET /monitoring/queries/+([^/]+)": self._status,
            r"POST /session/v1/login-request": self._log_in,
            r"POST /session/token-request": self._renew,
            r"POST /session/heartbeat": self._acknowledge,
            r"POST /telemetry/send": self._acknowledge,
            r"POST /session": self._log_out,
            r"GET /results/([^/]+)/([^/]+)/([0-9]{1,9})": self._chunk,
            r"(?:GET|HEAD|PUT) /stages/([^/]+)/(.*)": self._file,
        }
        self._routes = [(re.compile(pattern, re.DOTALL), handler) for pattern, handler in routes.items()]

    def __call__(self, request: Request) -> Response:
        try:
            access.check_sender(request, self._host_names)
            for pattern, handler in self._routes:
                if found := pattern.fullmatch(f"{request.method} {request.path}"):
                    return handler(request, *found.groups())
            raise HttpError(HTTPStatus.NOT_FOUND, "snowemu has no such endpoint.")
        except HttpError as error:
            return refusal(error)
        except Error as error:
            return failure(error)
        except OSError:  # of the connection, which the listener ends
            raise
        except Exception as error:
            self._sessions.log.fault(error)
            return refusal(HttpError(HTTPStatus.UNPROCESSABLE_ENTITY, fault().msg))

    # Sessions.

    def _log_in(self, request: Request) -> Response:
        login = request.read_json(LoginRequest, self._limits.login_bytes).data
        if not access.is_same_secret(login.password or (login.token or "").strip(), self._password):
            self._sessions.log.warn_once(f"A client at {request.peer.address} gave a wrong password.")
            raise ProgrammingError("Incorrect username or password was specified.", 390100, "08004")
        request.peer.is_trusted = True
        remote = self._sessions.open(login, request.query)
        remote.touch(request.peer)
        state = remote.session.state
        context = {
            "databaseName": state.database,
            "schemaName": state.schema,
            "warehouseName": state.warehouse,
            "roleName": state.role,
        }
        return success(
            {
                "token": remote.token,
                "validityInSeconds": int(self._limits.idle_seconds),
                **self._identity(remote),
                "displayUserName": state.user,
                "serverVersion": EMULATED_VERSION,
                "parameters": remote.parameters(),
                "sessionInfo": context,
            }
        )

    def _renew(self, request: Request) -> Response:
        """A token lasts as long as its session, so the client is given the same one."""
        remote = self._caller(request, self._sessions.find_by_master_token)
        seconds = int(self._limits.idle_seconds)
        validity = {"validityInSecondsST": seconds, "validityInSecondsMT": seconds}
        return success({"sessionToken": remote.token, **validity, **self._identity(remote)})

    def _identity(self, remote: RemoteSession) -> dict[str, Any]:
        return {
            "masterToken": remote.master_token,
            "masterValidityInSeconds": int(self._limits.idle_seconds),
            "sessionId": remote.session.state.id,
        }

    def _acknowledge(self, request: Request) -> Response:
        self._caller(request)
        request.read_body(self._limits.request_bytes)
        return success()

    def _log_out(self, request: Request) -> Response:
        remote = self._caller(request)
        request.read_body(self._limits.login_bytes)
        if request.query.get("delete") == "true":
            self._sessions.close(remote)
        return success()

    def _caller(
        self, request: Request, find: Callable[[str], RemoteSession | None] | None = None
    ) -> RemoteSession:
        found = _AUTHORIZATION.fullmatch(request.headers.get("authorization", ""))
        if found is None:
            raise HttpError(HTTPStatus.UNAUTHORIZED, "The request has no token. Log in first.")
        remote = (find or self._sessions.find)(found[1])
        if remote is None:
            raise session_is_gone()
        remote.touch(request.peer)
        return remote

    # Queries.

    def _query(self, request: Request) -> Response:
        remote = self._caller(request)
        body = request.read_json(QueryRequest, self._limits.request_bytes)
        reply = remote.submit(request.query.get("requestId"), body)
        if body.async_exec:
            return _ask_again(reply, _IN_PROGRESS_DETACHED)
        return self._answer(request, remote, reply)

    def _result(self, request: Request, query_id: str) -> Response:
        remote = self._caller(request)
        reply = self._sessions.replies.get(query_id.lower())
        if reply is None:
            raise _not_found(query_id)
        return self._answer(request, remote, reply)

    def _answer(self, request: Request, remote: RemoteSession, reply: Reply) -> Response:
        if not reply.is_ready.wait(self._limits.answer_seconds):
            return _ask_again(reply, _IN_PROGRESS)
        query = self._query_named(reply.query_id)
        if query.error:
            return failure(query.error)
        result = query.result
        if result is None or reply.encoding is None:
            raise fault()
        data = {"queryId": query.id, "statementTypeId": reply.statement_type.value, **reply.details}
        if isinstance(result, Transfer):
            if query.session_id != remote.session.state.id:  # or one client could have another send its files
                raise _not_found(query.id)
            return success(data | self._instructions(request, remote, reply, result))
        return success(data | reply.encoding.first_answer(result, self._chunks_url(request, reply)))

    def _status(self, request: Request, query_id: str) -> Response:
        self._caller(request)
        query = self._holder.find_query(query_id)
        if query is None:
            return success({"queries": []})
        status = {"id": query.id, "status": query.state.name, "sqlText": query.text}
        if query.error:
            status |= {"errorCode": error_code(query.error), "errorMessage": query.error.msg}
        return success({"queries": [status]})

    def _abort_request(self, request: Request) -> Response:
        remote = self._caller(request)
        reply = remote.reply_to(request.read_json(AbortRequest, self._limits.request_bytes).request_id)
        return self._abort(reply.query_id if reply else "")

    def _abort_query(self, request: Request, query_id: str) -> Response:
        self._caller(request)
        request.read_body(self._limits.login_bytes)
        return self._abort(query_id)

    def _abort(self, query_id: str) -> Response:
        query = self._holder.find_query(query_id)
        if query is None or query.has_ended:
            raise ProgrammingError("Identified SQL statement is not currently executing.", 605, "01000")
        query.cancel()
        return success()

    def _query_named(self, query_id: str) -> Query:
        query = self._holder.find_query(query_id)
        if query is None:
            raise _not_found(query_id)
        return query

    # Chunks and files, which clients fetch without their token. The URL is the secret.

    def _chunks_url(self, request: Request, reply: Reply) -> str:
        return f"{request.base_url}/results/{reply.query_id}/{reply.token}"

    def _chunk(self, request: Request, query_id: str, token: str, number: str) -> Response:
        reply, query = self._sessions.replies.get(query_id), self._holder.find_query(query_id)
        parts: list[Result] = query.result.parts() if query and query.result else []
        if not (reply and reply.encoding and access.is_same_secret(token, reply.token)) or int(number) >= len(
            parts
        ):
            raise HttpError(HTTPStatus.NOT_FOUND, "There is no such chunk, or its result is no longer kept.")
        request.peer.is_trusted = True
        try:
            return Response(reply.encoding.chunk(parts[int(number)]))
        except Error as error:  # as an answer of 200 would be taken for rows
            raise HttpError(HTTPStatus.UNPROCESSABLE_ENTITY, error.msg) from None

    def _instructions(
        self, request: Request, remote: RemoteSession, reply: Reply, transfer: Transfer
    ) -> dict[str, Any]:
        presigned = remote.driver.needs_presigned_urls(request.scheme)
        if presigned and transfer.downloads is None and reply.has_users_bindings:
            # The driver would send the PUT again for each file, and leave the values out.
            message = "snowemu does not support binding the stage of a PUT with this driver."
            raise NotSupportedError(message, None, "0A000")
        token = access.new_token()
        self._transfers.add(token, (remote, transfer))
        return transfers.instructions(transfer, request.base_url, token, presigned=presigned)

    def _file(self, request: Request, token: str, name: str) -> Response:
        found = self._transfers.get(token)
        if found is None or self._sessions.find(found[0].token) is None:
            raise HttpError(HTTPStatus.NOT_FOUND, "There is no such PUT or GET, or its session has ended.")
        remote, transfer = found
        remote.touch(request.peer)
        return transfers.serve_file(request, transfer, name)


def _ask_again(reply: Reply, code: str) -> Response:
    return success({"queryId": reply.query_id, "getResultUrl": f"/queries/{reply.query_id}/result"}, code)


def _not_found(query_id: str) -> Error:
    return ProgrammingError(f"Statement {query_id} not found", 709, "02000")
