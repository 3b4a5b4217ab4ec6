"""Prefect's server as a process: ``python -m bearingdx.flows.serving.server_process [PORT]``.

With a port it is the full server, with its UI and schedules. Without, it only records runs. It
prints its address at once, and requests wait in the socket's queue until it is ready.
"""

import gc
import os
import socket
import sys


def main(port: str | None = None) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", int(port or 0)))
    except OSError:
        listener = socket.create_server(("127.0.0.1", 0))
    taken = listener.getsockname()[1]
    address = f"http://127.0.0.1:{taken}"
    print(address, flush=True)
    os.dup2(2, 1)  # Nobody reads any further.
    os.environ["PREFECT_API_URL"] = f"{address}/api"
    # By default, any web page that the user opens may call the API.
    os.environ.setdefault(
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS", f"{address},http://localhost:{taken}"
    )

    gc.set_threshold(20_000)  # At the default, collections take a fifth of the start.
    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=port is None, final=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="on")).run([listener])


if __name__ == "__main__":
    main(*sys.argv[1:])
