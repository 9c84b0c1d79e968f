"""Where Chromium is, and how it is started."""

import os
import shutil
from pathlib import Path

from sitegraph.errors import OptionError

SETTING = "SITEGRAPH_BROWSER"
_USUAL = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
NONE_FOUND = "--render needs Chromium or Chrome. Run `playwright install chromium`, or name yours with --browser."

# This list replaces Playwright's. Chromium ignores names that it does not know.
_NEEDLESS = (
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable"),  # they would ask for another URL than the page's
    # Each of these would start a process or a frame for every page, or for every window.
    *("BackForwardCache", "RenderDocument", "SpareRendererForSitePerProcess"),
    *("InitialWebUI", "PreloadTopChromeWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    *("AimEnabled", "MediaRouter", "OptimizationHints", "PaintHolding", "Translate"),
)
ARGUMENTS = (
    # No network of its own. What is not intercepted, such as a WebSocket or a preconnect, finds no host.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--disable-gpu",
    f"--disable-features={','.join(_NEEDLESS)}",
    # An image that is refused fires `onerror`, with which pages swap it for a stand-in.
    "--blink-settings=imagesEnabled=false",
)


def find_program(named: str | None) -> str | None:
    """The browser that is named, else the one in the environment, else a usual one. None leaves it to Playwright."""
    source, named = ("--browser", named) if named else (SETTING, os.environ.get(SETTING))
    if not named:
        return next(filter(None, map(shutil.which, _USUAL)), None)
    if found := shutil.which(Path(named).expanduser()):
        return found
    raise OptionError(f"{source} names {named}, which is not a program. Name Chromium or Chrome.")


def can_sandbox() -> bool:
    """Chromium will not start its sandbox as root."""
    return not hasattr(os, "geteuid") or os.geteuid() != 0
