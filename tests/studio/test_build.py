import json
import shutil
import subprocess

import pytest

from hatch_build import build_studio
from tests.support.programs import missing
from voiceflow.api.openapi import openapi_document
from voiceflow.api.studio import STATIC

STUDIO = STATIC.parent


def test_the_generated_api_types_are_current(tmp_path):
    node = shutil.which("node") or missing("node")
    if not (STUDIO / "node_modules").is_dir():
        missing("the studio's node_modules")
    generate = [node, "scripts/generate-api.js", tmp_path]
    subprocess.run(generate, cwd=STUDIO, input=json.dumps(openapi_document()).encode(), check=True)
    committed = STUDIO / "src" / "api" / "generated"
    stale = [file.name for file in tmp_path.iterdir() if file.read_text() != (committed / file.name).read_text()]
    assert not stale, "run `npm run api` in voiceflow/studio"


def test_the_lock_file_names_no_registry():
    packages = json.loads((STUDIO / "package-lock.json").read_text())["packages"]
    assert not [name for name, package in packages.items() if "resolved" in package]


@pytest.fixture
def studio(tmp_path, monkeypatch):
    """A studio folder, with an `npm` on the PATH that notes what it is asked."""
    npm = tmp_path / "npm"
    npm.write_text('#!/bin/sh\necho "$1" >> asked\n/bin/mkdir -p static node_modules\n')
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "main.tsx").write_text("one")
    (tmp_path / "package-lock.json").write_text("{}")
    return tmp_path


def test_the_hook_repeats_only_the_work_that_a_change_needs(studio):
    build_studio(studio)
    build_studio(studio)
    (studio / "src" / "main.tsx").write_text("two")
    build_studio(studio)
    assert (studio / "asked").read_text().split() == ["ci", "run", "run"]


def test_the_hook_asks_for_node_in_one_line(studio):
    (studio / "npm").unlink()
    with pytest.raises(SystemExit, match=r"^[^\n]*Node\.js[^\n]*$"):
        build_studio(studio)
