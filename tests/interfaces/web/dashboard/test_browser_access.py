"""In Chromium: the local dashboard's cookie, and signing in to a server."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests import served
from tests.interfaces.web.dashboard.checks import press, refusals
from wellworn.team.server import tokens


def sign_in(tab, secret):
    tab.get_by_label("Your token").fill(secret)
    press(tab, "Sign in")
    expect(tab.locator(".caller")).to_be_visible()
    tab.wait_for_load_state()  # its script notes the new path


def sent_to_another_port(tab):
    seen = []

    class Other(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.headers["Cookie"], self.headers["Referer"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html><link rel=icon href=data:,>")

    with ThreadingHTTPServer(("127.0.0.1", 0), Other) as other:
        threading.Thread(target=other.serve_forever).start()
        try:
            with tab.expect_navigation():
                tab.evaluate(
                    "to => { location = to }", f"http://127.0.0.1:{other.server_port}/facts"
                )
        finally:
            other.shutdown()
    return seen[0]


def test_another_server_on_this_host_is_sent_no_cookie_and_no_address(tab, visit):
    assert sent_to_another_port(tab) == (None, None)


def test_a_sign_in_reaches_no_other_port_and_holds_for_a_teammates_link(tab, memory):
    with served.serving(memory) as server:
        for role in ("read", "write"):
            tab.goto(f"{server.address}/sign-in", wait_until="commit")
            tab.wait_for_url("**/sign-in" if role == "read" else "**/~*/sign-in")
            sign_in(tab, server.secrets[role])
        assert sent_to_another_port(tab) == (None, None)
        for link in ("/facts", f"/~{'a' * 16}/facts"):
            tab.goto(server.address + link, wait_until="commit")
            expect(tab.get_by_role("heading", level=1)).to_have_text("Facts")
        tab.wait_for_load_state()
        press(tab, "Sign out")
        expect(tab.get_by_label("Your token")).to_be_visible()
        assert not tab.context.cookies()
        assert refusals(tab) == [401, 401]
        tab.close()


@pytest.mark.parametrize("bookmark", ["/facts", "/~earlier/facts"])
def test_a_bookmark_leads_to_its_page_in_a_browser_that_was_let_in(tab, visit, bookmark):
    tab.goto(urljoin(tab.url, bookmark), wait_until="commit")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Facts")
    assert refusals(tab) == [401]


def test_signing_in_leads_to_the_link_and_an_edit_outlasts_the_sign_in(tab, memory):
    procedure = memory.procedures.add("Start it", ["boot"])
    with served.serving(memory) as server:
        tab.goto(f"{server.address}/procedures/{procedure.id}?from=chat")
        sign_in(tab, server.token("ada"))
        assert tab.url.endswith(f"{procedure.id}?from=chat")
        expect(tab.locator(".caller")).to_have_text("Signed in as ada")
        assert tab.locator("a[href^='/']:not([href*='project=shop'])").count() == 0
        tab.get_by_role("link", name="Edit").click()
        tab.get_by_label("Situation").fill("On a laptop")
        tokens.revoke(server.memory, "ada")
        press(tab, "Save as version 2")
        expect(tab.get_by_role("alert")).to_contain_text("revoked")
        with tab.context.expect_page() as opened:
            tab.get_by_role("link", name="Sign in").click()
        sign_in(opened.value, server.secrets["write"])
        press(tab, "Save as version 2")
        expect(tab.locator(".situation")).to_contain_text("On a laptop")
        assert refusals(tab) == [401, 401]
        tab.close()  # or it may ask a server that has stopped


@pytest.mark.parametrize(
    "onwards", ["//example.org", "/\\example.org", "https://example.org", "/\t/a"]
)
def test_signing_in_leads_to_no_other_site(memory, onwards):
    with served.serving(memory) as server:
        form = {"token": server.secrets["read"], "next": onwards}
        location = server.http.post("/sign-in", data=form).headers["location"]
        assert re.fullmatch(r"/~[\w-]+/", location)


def test_the_rate_limit_is_a_page(tab, memory):
    with served.serving(memory, rate=1) as server:
        tab.goto(f"{server.address}/sign-in")
        sign_in(tab, server.secrets["read"])
        tab.reload()
        expect(tab.get_by_role("heading")).to_have_text("Too many requests")
        assert refusals(tab) == [429]
        tab.close()
