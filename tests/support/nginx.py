"""A real nginx in front of some nodes, on loopback, with round robin and nothing to make requests stick."""

import asyncio
import shutil
import socket
from contextlib import asynccontextmanager

from tests.support.programs import eventually, missing

_CONFIGURATION = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  map $http_upgrade $connection_upgrade {{ default upgrade; '' close; }}
  upstream nodes {{ {servers} }}
  server {{
    listen 127.0.0.1:{port};
    location / {{
      proxy_pass http://nodes;
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $connection_upgrade;
    }}
  }}
}}
"""


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@asynccontextmanager
async def running_nginx(folder, port, urls):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or missing("nginx")
    servers = " ".join(f"server {url.removeprefix('http://')} max_fails=0;" for url in urls)
    (folder / "nginx.conf").write_text(_CONFIGURATION.format(port=port, servers=servers))
    process = await asyncio.create_subprocess_exec(program, "-p", folder, "-c", "nginx.conf", "-e", "nginx.log")
    try:
        await eventually(lambda: _listens(port))
        yield
    finally:
        process.kill()
        await process.wait()
