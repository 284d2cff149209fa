"""Who may ask the lab anything, and how much."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from totem_sim.files import MAX_FILE_BYTES

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 2 * MAX_FILE_BYTES  # a file in base64, and the design
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Any web page can make a browser call this machine, even under a host name of its own."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = [name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._refusal(Headers(scope=scope)) or self._app
        await app(scope, receive, send_guarded)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        host, length = headers.get("host", "").lower(), headers.get("content-length", "0")
        if host not in self._hosts or headers.get("origin") not in (None, f"http://{host}"):
            own = f"http://{self._hosts[0]}/"
            return JSONResponse({"error": f"the lab answers only its own page, {own}"}, 403)
        if "transfer-encoding" in headers:
            return JSONResponse({"error": "a request must state its length"}, 411)
        if int(length) > MAX_REQUEST_BYTES:
            limit = f"{MAX_FILE_BYTES // 1024} KiB"
            return JSONResponse({"error": f"larger than the limit of {limit}"}, 413)
        return None
