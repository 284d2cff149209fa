"""Who may ask the lab anything, and how much."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from totem_sim.files import MAX_FILE_BYTES
from totem_sim.lab.design import TOO_LARGE

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 32 * MAX_FILE_BYTES  # a request holds several designs, and a browser's store
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guarded(app: ASGIApp) -> ASGIApp:
    """Any web page can make a browser call this machine, even under a host name of its own.

    The port is free, as a tunnel may lead here from another.
    """
    return TrustedHostMiddleware(_Guard(app), [HOST, "localhost", "[::1]"], www_redirect=False)


class _Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = _refusal(Headers(scope=scope)) or self._app
        await app(scope, receive, send_guarded)


def _refusal(headers: Headers) -> JSONResponse | None:
    if headers.get("origin") not in (None, f"http://{headers['host'].lower()}"):
        return JSONResponse({"error": "the lab answers only its own page"}, 403)
    if "transfer-encoding" in headers:
        return JSONResponse({"error": "a request must state its length"}, 411)
    if int(headers.get("content-length", "0")) > MAX_REQUEST_BYTES:
        return JSONResponse({"error": TOO_LARGE}, 413)
    return None
