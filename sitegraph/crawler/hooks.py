"""The caller's say in a crawl: a look at each response, a file for its body, and a way to stop."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import BinaryIO
lazy from tempfile import TemporaryDirectory  # slow to import, and most crawls need none

from sitegraph.crawler.http.response import Answer
from sitegraph.errors import OutputError, StartError
from sitegraph.fetch import Exchange, Sink


@dataclass(frozen=True)
class Response:
    """One response, as `on_headers` and `on_page` get it. Only the second has its body."""

    url: str  # canonical; a redirect is a response of its own
    status: int
    headers: Mapping[str, str] = field(repr=False)  # names in any case; a repeated header has one value a line
    content_type: str  # in lower case, without parameters
    charset: str  # as the Content-Type header gives it, or ""
    in_scope: bool  # False if it is only checked: past `depth`, outside the start folder, or on another host
    body: bytes | None = field(default=None, repr=False)  # decompressed; None if it is not held in memory
    file: Path | None = None  # the body, if `to_file` names its type; deleted when the hook returns, unless moved
    problem: str = ""  # why the body is not whole, or not the page's


Hook = Callable[[Response], object]


@dataclass(eq=False)
class Hooks:
    on_headers: Hook | None = None
    on_page: Hook | None = None
    goes_to_file: Callable[[str], bool] = lambda _content_type: False
    #: Where the folder of temporary files is made; None for the system's place.
    folder: Path | None = None
    wants_every_url: bool = False  # as a mirror does, so that no family of URLs is only sampled

    has_stopped: bool = False
    seconds: float = 0  # spent in the hooks, while no transfer was attended to
    #: Files that were only checked. A better link to one makes it worth asking for again.
    passed_over: set[int] = field(default_factory=set)
    _error: BaseException | None = None
    _scratch: Path | None = None
    _open_files: set[BinaryIO] = field(default_factory=set)
    _cleanup: ExitStack = field(default_factory=ExitStack)
    _numbers: Iterator[int] = field(default_factory=count)

    def call(self, hook: Hook | None, response: Response) -> bool:
        """Whether the hook lets things go on. Its exception waits: here it may be inside libcurl."""
        began = time.monotonic()
        try:
            return not self.has_stopped and (hook is None or hook(response) is not False)
        except BaseException as error:
            self.fail(error)
            return False
        finally:
            self.seconds += time.monotonic() - began

    def fail(self, error: BaseException) -> None:
        self.has_stopped, self._error = True, self._error or error

    def new_file(self) -> BinaryIO:
        if not self._scratch:
            scratch = TemporaryDirectory(prefix="sitegraph-", dir=self.folder, ignore_cleanup_errors=True)
            self._scratch = Path(self._cleanup.enter_context(scratch))
        file = (self._scratch / str(next(self._numbers))).open("wb")
        self._open_files.add(file)
        return file

    def close_file(self, file: BinaryIO) -> Path:
        self._open_files.discard(file)
        with self.writing():
            file.close()
        return Path(file.name)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            place = self.folder or "the temporary folder"
            self.fail(OutputError(f"Cannot write a download in {place}: {error.strerror}. Make room, and try again."))

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Around a crawl and its saving. Leaves no temporary file, and then raises what a hook raised."""
        try:
            yield
        except StartError:
            if not self._error:
                raise
        finally:
            for file in list(self._open_files):
                with suppress(OSError):
                    file.close()
            self._cleanup.close()
        if self._error:
            raise self._error


@dataclass(slots=True, kw_only=True)
class HookedAnswer(Answer):
    """An answer that the hooks may decline, or have written to a file."""

    hooks: Hooks
    url: str
    is_in_scope: Callable[[str], bool]  # given a content type
    is_searched: Callable[[str], bool]
    is_declined: bool = False
    file: Path | None = None
    _stream: BinaryIO | None = None

    def open_body(self, exchange: Exchange) -> Sink | None:
        sink = Answer.open_body(self, exchange)
        if not self.hooks.call(self.hooks.on_headers, self._response()) and self.is_success:
            self.is_declined, self.has_body = True, False
            exchange.is_refused = True
            return None
        if not self.is_success:
            return sink
        if self.content_type:
            self._choose_file()
        return self._take if self._stream else sink

    def _choose_file(self) -> None:
        if self.hooks.goes_to_file(self.content_type) and self.is_in_scope(self.content_type):
            # What is parsed is held in memory too, and so keeps its limits.
            self.has_body = self.has_body and self.is_searched(self.content_type)
            self.exchange.has_deadline = self.has_body
            with self.hooks.writing():
                self._stream = self.hooks.new_file()

    def _take(self, piece: bytes) -> bool:
        if not self.content_type:
            self.sniff(piece)
            self._choose_file()
        if self._stream:
            with self.hooks.writing():
                self._stream.write(piece)
            if not self.has_body:
                return not self.hooks.has_stopped
        return (self.has_body or not self.is_success) and Answer._take(self, piece)

    def close(self) -> None:
        failure = self.exchange.failure
        if self.is_success and not (self.content_type or self.is_declined or failure):  # it is empty
            self._choose_file()
        Answer.close(self)
        if self._stream:
            self.exchange.failure, self.file = failure, self.hooks.close_file(self._stream)
            if failure or self.is_cut:
                self._remove_file()

    def deliver(self, problem: str) -> bool:
        """Give it to `on_page`. False if the crawl stopped first: then it must leave no record, and so come again."""
        hooks = self.hooks
        is_due = not hooks.has_stopped
        if is_due and not self.is_declined and self.exchange.status is not None:
            body = self.body if self.has_body or self.body else None
            if not hooks.call(hooks.on_page, self._response(body, problem)):
                hooks.has_stopped, is_due = True, hooks._error is None
        self._remove_file()
        return is_due

    def _remove_file(self) -> None:
        if self.file:
            self.file.unlink(missing_ok=True)
            self.file = None

    def _response(self, body: bytes | None = None, problem: str = "") -> Response:
        exchange, kind = self.exchange, self.content_type
        head = (self.url, exchange.status or 0, _Headers(exchange.headers), kind, self.charset)
        return Response(*head, self.is_in_scope(kind), body, self.file, problem)


class _Headers(Mapping[str, str]):
    def __init__(self, headers: dict[str, str]) -> None:
        self._headers = headers

    def __getitem__(self, name: str) -> str:
        return self._headers[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._headers)

    def __len__(self) -> int:
        return len(self._headers)

    def __repr__(self) -> str:
        return repr(self._headers)
