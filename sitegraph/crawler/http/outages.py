"""Tells a failing site from a failing page.

An answer that could be the whole site's failure is held back, and a witness is asked for: a page that worked before.
If it still works, the answer stands. If not, the site is down: nothing is recorded, and all waits until it is back.
"""

import re
from collections import defaultdict, deque
from enum import IntEnum

from sitegraph.crawler.http.response import Answer
from sitegraph.model.record import Failure
from sitegraph.model.skips import Skip

PATIENCE = 15.0  # seconds that an outage is waited out, for each of --retries
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 4.0  # seconds between witnesses, while the site is down
_SLIGHT_HOLD, _LONGEST_HOLD = 0.1, 1.0  # seconds
# Doubtful answers in a row that call for a witness. Each that clears the site doubles the number.
_SHORTEST_RUN, _LONGEST_RUN = 6, 48
_WITNESSES = 3  # so that one page's own failure is not taken for the site's
_TURNED_AWAY = (401, 403, 407, 408, 429)
_TEMPORARY_REDIRECTS = (302, 303, 307)
_PASSWORD_FIELD = re.compile(rb"""type\s*=\s*["']?password""", re.I)
_HYPERLINK = re.compile(rb"<\0?a(?:rea)?\0?\s", re.I)  # in UTF-16 too


class Doubt(IntEnum):
    NONE = 0
    #: Common on a sound site, but a long run of them is how a deployment or a maintenance notice looks.
    SLIGHT = 1
    GRAVE = 2


class Watch[Held]:
    """Over one host of the site. It makes no request itself, but says which is due."""

    def __init__(self, is_signed_in: bool, patience: float) -> None:
        self._is_signed_in, self._patience = is_signed_in, patience
        self._witnesses: deque[str] = deque(maxlen=_WITNESSES)
        # A sign-in or a back end may serve only part of a site, so a neighbour is the better witness.
        self._by_folder: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_WITNESSES))
        #: The witness on a site where every page raises some doubt. Only its status counts.
        self.last_resort = ""
        self._suspect = ""  # the URL of the latest doubtful answer
        self.held: list[tuple[float, Doubt, Held]] = []  # each with when it came
        self._run, self._run_limit = 0, _SHORTEST_RUN
        self._asked_at: float | None = None  # when the witness that is on its way was asked for
        self._failed_witnesses = 0
        self._down_since = self._next_try = self._back_at = 0.0
        #: How the site is failing, while it is.
        self.outage: Skip | None = None
        self.symptom = ""
        self.is_over_patience = False
        self.seconds_down = 0.0  # of outages that have ended

    def doubt_of(self, answer: Answer) -> Doubt:
        status = answer.exchange.status or 0
        if answer.exchange.failure is Failure.PRIVATE:
            return Doubt.NONE
        if answer.exchange.failure or status >= 500 or status in _TURNED_AWAY or answer.is_challenge:
            return Doubt.GRAVE
        if self._asks_for_sign_in(answer):
            return Doubt.GRAVE
        is_oddly_bare = self._witnesses and _is_page(answer) and not _has_link(answer)
        return Doubt.SLIGHT if status >= 400 or status in _TEMPORARY_REDIRECTS or is_oddly_bare else Doubt.NONE

    def _asks_for_sign_in(self, answer: Answer) -> bool:
        if not self._is_signed_in:
            return False
        is_sent_away = answer.exchange.status in (401, *_TEMPORARY_REDIRECTS)
        return is_sent_away or (_is_page(answer) and bool(_PASSWORD_FIELD.search(answer.body)))

    def add_witness(self, url: str) -> None:
        self._witnesses.append(url)
        self._by_folder[_top_folder(url)].append(url)

    def saw_sound(self, answer: Answer, started: float) -> list[Held]:
        """Note an answer that raises no doubt. Returns those that it clears."""
        if not _is_page(answer) or self.outage:
            return []
        if _has_link(answer):
            self.add_witness(answer.exchange.url)
        self.last_resort = self.last_resort or answer.exchange.url
        self._run, self._run_limit = 0, _SHORTEST_RUN
        return self._release(started, Doubt.SLIGHT) if self.held else []

    def saw_doubtful(self, url: str) -> None:
        self._run, self._suspect = self._run + 1, url

    def is_from_outage(self, started: float) -> bool:
        return self.outage is not None or started < self._back_at

    def hold(self, held: Held, doubt: Doubt, now: float) -> bool:
        """False if nothing has worked yet that it could be compared with."""
        if not (self._witnesses or self.last_resort):
            return False
        self.held.append((now, doubt, held))
        return True

    def witness_due(self, now: float, is_idle: bool) -> str | None:
        if self._asked_at is not None or not (self._witnesses or self.last_resort):
            return None
        if self.outage:
            is_due = now >= self._next_try
        else:
            grave_since = next((came for came, doubt, _ in self.held if doubt is Doubt.GRAVE), None)
            is_overdue = grave_since is not None and (is_idle or now > grave_since + _LONGEST_HOLD)
            is_due = is_overdue or max(self._run, len(self.held)) >= self._run_limit
        if not is_due:
            return None
        self._asked_at = now
        neighbours = self._by_folder.get(_top_folder(self._suspect), ())
        choices = [*reversed(neighbours), *reversed(self._witnesses)] if self._witnesses else [self.last_resort]
        choices = list(dict.fromkeys(choices))[:_WITNESSES]
        return choices[self._failed_witnesses % len(choices)]

    def too_few_to_doubt(self, now: float, is_idle: bool) -> list[Held]:
        """For when nothing else is left to ask for, though answers may still be on their way."""
        return self._release(now if is_idle else now - _SLIGHT_HOLD, Doubt.SLIGHT) if self._asked_at is None else []

    def on_stop(self) -> list[Held]:
        """What may stand unconfirmed when the crawl is stopped for another reason."""
        return self._release(float("inf"), Doubt.SLIGHT) if self._run < _SHORTEST_RUN else []

    def give_up(self) -> list[Held]:
        return self._release(float("inf"), Doubt.GRAVE)

    def hear_witness(self, answer: Answer, now: float) -> tuple[list[Held], list[Held]]:
        """Returns the held answers that stand, and those that are void."""
        asked_at, self._asked_at = self._asked_at or now, None
        is_sound = self.doubt_of(answer) is Doubt.NONE if self._witnesses else not answer.is_challenge
        if answer.is_success and is_sound:
            if self.outage:
                self.seconds_down += now - self._down_since
                self.outage, self._back_at, self._failed_witnesses = None, now, 0
            else:
                self._run_limit = min(2 * self._run_limit, _LONGEST_RUN)
            self._run = 0
            return self._release(asked_at, Doubt.GRAVE), []
        if not self.outage:
            self._down_since = now
        self.outage = Skip.SIGNED_OUT if self._asks_for_sign_in(answer) else Skip.REFUSED
        self.symptom = self._symptom(answer)
        self._next_try = now + min(_FIRST_PAUSE * 2 ** min(self._failed_witnesses, 10), _LONGEST_PAUSE)
        self._failed_witnesses += 1
        has_asked_all = self._failed_witnesses >= _WITNESSES
        self.is_over_patience = has_asked_all and now >= self._down_since + self._patience
        return [], self._release(float("inf"), Doubt.GRAVE)

    def _symptom(self, answer: Answer) -> str:
        if problem := answer.verdict(on_site=True).problem:
            return problem
        if not answer.is_success:
            return "a redirect" if answer.location else f"status {answer.exchange.status}"
        return "a sign-in form" if self._asks_for_sign_in(answer) else "a page with no links"

    def _release(self, before: float, up_to: Doubt) -> list[Held]:
        released = [held for came, doubt, held in self.held if came <= before and doubt <= up_to]
        self.held = [(came, doubt, held) for came, doubt, held in self.held if came > before or doubt > up_to]
        return released


def _is_page(answer: Answer) -> bool:
    return answer.has_body and answer.content_type == "text/html"


def _has_link(answer: Answer) -> bool:
    return bool(_HYPERLINK.search(answer.body))


def _top_folder(url: str) -> str:
    parts = url.partition("?")[0].split("/", 4)
    return parts[3] if len(parts) > 4 else ""
