"""One request in, one response out. Fetchers follow no redirect, keep no cookie and never retry."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from sitegraph.model.record import Failure

# Takes each piece of a body, and answers whether it wants more.
Sink = Callable[[bytes], bool]

# An unwanted body this small is read and dropped: that is cheaper than a new connection.
_WORTH_DRAINING = 128 * 1024


class Timeouts(NamedTuple):
    connect: float
    idle: float


class Route(NamedTuple):
    """How to get to one origin."""

    proxy: str = ""
    ca: str | None = None  # a file or folder of trusted certificates; None verifies nothing
    may_connect: Callable[[str], bool] | None = None  # asked about each IP address


@dataclass(slots=True, eq=False)
class Exchange:
    """A request, and its response as far as it has come."""

    url: str
    #: Called once the headers are in. Says where the body goes; None declines it.
    open_body: Callable[[Exchange], Sink | None]
    route: Route = Route()  # noqa: RUF009
    sent_headers: dict[str, str] = field(default_factory=dict)
    form: bytes | None = None  # makes it a POST

    status: int | None = None
    #: Names in lower case; values as Latin-1, one a line if the header is repeated.
    headers: dict[str, str] = field(default_factory=dict)
    received: int = 0
    latency: float = 0  # seconds from sending to the first byte
    failure: Failure | None = None
    failure_detail: str = ""
    sink: Sink | None = None
    is_refused: bool = False  # not even a small body is to be read
    has_deadline: bool = True  # False for a download, which may take as long as it keeps coming

    def begin(self, status: int, headers: list[tuple[str, str]]) -> None:
        self.status = status
        for name, value in headers:
            name, value = name.lower(), value.strip(" \t\r\n")
            self.headers[name] = f"{self.headers[name]}\n{value}" if name in self.headers else value
        self.sink = self.open_body(self)

    def feed(self, piece: bytes) -> bool:
        """Take a piece of the body, and say whether to go on."""
        self.received += len(piece)
        return self.sink(piece) if self.sink else self.received < _WORTH_DRAINING and not self.is_refused

    def fail(self, failure: Failure, detail: str = "") -> None:
        # What happens to a body that nobody wanted is of no interest.
        if self.status is None or self.sink:
            self.failure, self.failure_detail = failure, detail

    def header(self, name: str) -> str:
        """The last value of a header."""
        return self.headers.get(name, "").rpartition("\n")[2]


class Fetcher(Protocol):
    def start(self, exchange: Exchange) -> None: ...

    def poll(self, seconds: float) -> list[Exchange]:
        """The exchanges that have ended, waiting at most this long for the first."""

    def abandon(self, exchange: Exchange) -> None:
        """Give up an exchange, which `poll` will then never return."""

    def close(self) -> None: ...
