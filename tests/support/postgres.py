"""A PostgreSQL of the tests' own, on loopback, gone when they end."""

import atexit
import functools
import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import asyncpg

from tests.support.programs import free_port, missing

_names = itertools.count()


class Postgres:
    def __init__(self):
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        if initdb is None:
            missing("PostgreSQL")
        self._programs = Path(initdb).resolve().parent
        self._folder = tempfile.mkdtemp(prefix="voiceflow-postgres-")
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self.port = free_port()
        self._run("initdb", "--username=postgres", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C.UTF-8")
        self.start()
        atexit.register(self.remove)

    def _run(self, program, *arguments, check=True):
        command = [self._programs / program, "-D", self._folder, *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=check, capture_output=True)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off -c shared_buffers=32MB"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate", check=False)

    def remove(self):
        atexit.unregister(self.remove)
        self.stop()
        shutil.rmtree(self._folder)

    async def new_database(self):
        """The URL of a database that no other test uses."""
        name = f"test_{next(_names)}"
        connection = await asyncpg.connect(host="127.0.0.1", port=self.port, user="postgres")
        await connection.execute(f"CREATE DATABASE {name} STRATEGY FILE_COPY")
        await connection.close()
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"


@functools.cache
def shared_postgres():
    """One for the whole run. A test that stops the database makes its own `Postgres()`."""
    return Postgres()
