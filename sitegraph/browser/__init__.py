"""A page in, its HTML after its scripts out. The browser has no network: whoever asks answers its requests."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple


class RenderJob(NamedTuple):
    url: str
    body: bytes
    content_type: str  # with any charset
    seconds: float  # that it may take, apart from the time that its requests wait for their turn


class Ask(NamedTuple):
    """A request that a page makes. Pages that make equal ones may share the answer."""

    url: str
    method: str
    headers: tuple[tuple[str, str], ...]
    body: bytes | None
    is_data: bool  # else it is a script or a style


class Reply(NamedTuple):
    status: int = 0  # 0 if it was refused or failed
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes = b""
    problem: str = ""  # why the page may now lack something that visitors see
    is_reusable: bool = False
    waited: float = 0  # seconds until it was sent


class Rendering(NamedTuple):
    html: str = ""  # with no redirect or problem either, the page has no scripts
    redirect: str = ""  # where a script sent the visitor, as it wrote that; with `html`, it only rewrote the address
    problem: str = ""  # why there may be more to the page


#: Is given a request and its Referer, on the browser's thread. None ends the rendering, with nothing to show.
Fetch = Callable[[Ask, str], Future[Reply] | None]
