"""A fetcher that takes its answers from a folder's server."""

import mimetypes
import os

from sitegraph.fetch import Exchange, Fetcher, descriptors
from sitegraph.fetch.folder import PAGE_ENDINGS, Names
from sitegraph.hosts.server import Reply, Server
from sitegraph.model.record import Failure
from sitegraph.urls import Place, Scope, escape_bytes

# Python's own table and not the machine's, so that a folder reads the same everywhere.
_TYPES = mimetypes.MimeTypes().types_map[True] | {".xhtml": "application/xhtml+xml"}


class FolderFetcher:
    def __init__(self, server: Server, scope: Scope, elsewhere: Fetcher | None) -> None:
        self._server, self._folder, self._scope, self._elsewhere = server, server.folder, scope, elsewhere
        self._ended: list[Exchange] = []

    def start(self, exchange: Exchange) -> None:
        if self._elsewhere and self._scope.place(exchange.url) is Place.EXTERNAL:
            self._elsewhere.start(exchange)
            return
        try:
            self._answer(exchange)
        except OSError as error:
            descriptors.rule_out_lack(error)
            exchange.fail(Failure.UNREADABLE, error.strerror or "")
        self._ended.append(exchange)

    def poll(self, seconds: float) -> list[Exchange]:
        ended, self._ended = self._ended, []
        return ended + self._elsewhere.poll(0 if ended else seconds) if self._elsewhere else ended

    def abandon(self, exchange: Exchange) -> None:
        if exchange in self._ended:
            self._ended.remove(exchange)
        elif self._elsewhere:
            self._elsewhere.abandon(exchange)

    def close(self) -> None:
        if self._elsewhere:
            self._elsewhere.close()

    def _answer(self, exchange: Exchange) -> None:
        url = self._scope.respell(exchange.url)
        reply = self._server.answer(url) if url == exchange.url else Reply(301, location=url)
        if reply.file:
            self._send(reply.file, exchange)
        elif reply.status is None:
            rule = reply.rule
            exchange.fail(
                Failure.LEFT_TO_HOST, f"{rule.file.rpartition('../')[2]}:{rule.line}" if rule and rule.file else ""
            )
        elif reply.location:
            exchange.begin(reply.status, [("location", escape_bytes(reply.location.encode(errors="replace")))])
        else:
            exchange.begin(reply.status, [("content-type", "text/html")] if reply.status == 200 else [])

    def _send(self, file: Names, exchange: Exchange) -> None:
        ending = os.path.splitext(file[-1])[1].lower()  # noqa: PTH122  (pathlib is slow for every file)
        content_type = _TYPES.get(ending, "application/octet-stream") if ending else ""
        if not self._folder.original(file):
            # It is there, so links to it are sound; but what it holds is not the site's to show.
            if ending in PAGE_ENDINGS:
                exchange.fail(Failure.UNREADABLE, "a symbolic link out of the folder")
            else:
                exchange.begin(200, [("content-type", "application/octet-stream")])
            return
        with open(self._folder.entry(file) or "", "rb", buffering=0) as stream:  # noqa: PTH123
            exchange.begin(200, [("content-type", content_type)])
            while exchange.sink and (piece := stream.read(1 << 18)) and exchange.feed(piece):
                pass
