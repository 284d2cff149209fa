"""Listening on this machine alone."""

import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from totem_sim.errors import InputError
from totem_sim.lab.app import create_app
from totem_sim.lab.guard import HOST
from totem_sim.lab.project import Project

_PARTING_SECONDS = 0.3


@contextmanager
def serving(project: Project, listener: socket.socket) -> Iterator[str]:
    """Serve the page meanwhile, and give its address."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or replies wait 40 ms
    port = listener.getsockname()[1]
    app = create_app(project, port)
    server = uvicorn.Server(
        uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False)
    )
    # In the main thread, uvicorn would take Ctrl-C over, and wait for the runs to end.
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield f"http://{HOST}:{port}/"
    finally:
        server.should_exit = True
        thread.join(_PARTING_SECONDS)


def listen(port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is taken: if the lab is already running, open http://{HOST}:{port}/; "
                "otherwise choose another with --port"
            ) from None
        raise InputError(f"port {port} cannot be used: choose another with --port") from None
