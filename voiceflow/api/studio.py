"""Serves the built studio. It has paths of its own, so any page that no route takes is its index."""

from pathlib import Path

from aiohttp import web

from voiceflow.api.problems import Problem

STATIC = Path(__file__).parents[1] / "studio" / "static"
_NOT_PAGES = ("api", "twilio", "assets")
_POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; connect-src 'self'; object-src 'none';"
    " base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
)


class Studio:
    def __init__(self) -> None:
        # Only what the build made can be named, whatever a path holds.
        self._files = {f"/{file.relative_to(STATIC).as_posix()}": file for file in STATIC.rglob("*") if file.is_file()}

    def answer(self, request: web.Request) -> web.FileResponse:
        file = self._files.get(request.path)
        if request.method not in ("GET", "HEAD") or (not file and request.path[1:].partition("/")[0] in _NOT_PAGES):
            raise Problem(404, "there is no such route: /openapi.json lists them")
        if not (file := file or self._files.get("/index.html")):
            raise Problem(404, "the studio is not built: run `npm ci && npm run build` in voiceflow/studio")
        caching = "public, max-age=31536000, immutable" if request.path.startswith("/assets/") else "no-cache"
        return web.FileResponse(file, headers={"Content-Security-Policy": _POLICY, "Cache-Control": caching})
