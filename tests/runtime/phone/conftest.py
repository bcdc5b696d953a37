import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from hub_rig import HubRig
from unseen.v1 import home_pb2 as api

PATIENCE_MS = 60_000
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]


class Phone:
    """One browser profile at phone size, which notes whatever goes wrong in it."""

    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.requests, self.errors = [], []
        self.calls_may_fail = False
        self.page.on("request", lambda request: self.requests.append(request))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)
        self.answer_box = self.page.get_by_role("textbox", name="Your answer")
        self.questions = self.page.locator("#conversation .asked p")
        self.answers = self.page.locator("#conversation .answered p")
        self.sentence = self.page.locator("#conversation .sentence")
        self.note = self.page.locator("#dialog-note")
        self.entries = self.page.locator(".entry")

    def _note(self, message):
        is_failed_call = message.text.startswith("Failed to load resource")
        if message.type == "error" and not (is_failed_call and self.calls_may_fail):
            self.errors.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, name):
        self.button(name).tap()

    def go_to(self, view):
        self.page.get_by_role("navigation").get_by_role("button", name=view).tap()

    def answer(self, text):
        self.answer_box.fill(text)
        self.tap("Send")

    def shows(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def calls(self, method):
        return [sent.post_data_json for sent in self.requests if sent.url.endswith(f"/{method}")]


# Playwright keeps an event loop running in this thread, so it must not outlive these tests.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module")
def running_hub(tmp_path_factory):
    with HubRig(tmp_path_factory.mktemp("hub")) as hub:
        yield hub


@pytest.fixture
def hub(browser, running_hub):
    running_hub.own.call("Delete", api.DeleteRequest(all=True))
    running_hub.own.resume()
    return running_hub


@pytest.fixture
def open_phone(browser):
    """Opens a link on a new phone. No phone may log an error or call another origin."""
    opened = []

    def open_link(link, width=390, height=780, calls_may_fail=False):
        context = browser.new_context(
            viewport={"width": width, "height": height},
            is_mobile=True,
            has_touch=True,
            ignore_https_errors=True,
        )
        phone = Phone(contexts.enter_context(context))
        phone.calls_may_fail = calls_may_fail
        opened.append((phone, link.partition("#")[0]))
        phone.page.goto(link)
        return phone

    with ExitStack() as contexts:
        yield open_link
    for phone, origin in opened:
        assert phone.errors == []
        assert [sent.url for sent in phone.requests if not sent.url.startswith(origin)] == []


@pytest.fixture
def phone(hub, open_phone):
    phone = open_phone(hub.link())
    phone.shows("Nothing to ask")
    return phone
