"""A dashboard in a thread, and the Chromium on PATH to look at it with."""

import shutil
import threading
from contextlib import contextmanager

from wellworn.interfaces.web.dashboard.local import LocalDashboard

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def serving(memory):
    """Yields the address, with its token."""
    dashboard = LocalDashboard(memory, 0)
    thread = threading.Thread(target=dashboard.serve)
    thread.start()
    try:
        yield dashboard.address
    finally:
        dashboard.stop()
        thread.join()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
        try:
            yield browser
        finally:
            browser.close()
