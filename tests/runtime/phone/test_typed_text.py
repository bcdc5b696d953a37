"""What a resident typed is sent, or stays in view until they discard it."""

import pytest
from playwright.sync_api import expect

from phone_rig import answers_in

SOCK = "I dropped a sock"
NO_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("denied", "SecurityError"); },
});"""


def test_finish_sends_what_was_typed_first(hub, phone):
    event = hub.add_event()
    phone.answer_box.fill(SOCK)
    phone.tap("Finish now")
    expect(phone.sentence).to_contain_text("sock")
    expect(phone.button("Done")).to_be_enabled()
    assert answers_in(hub, event) == [SOCK]
    assert phone.stored() == []


def test_finish_waits_while_the_text_is_too_long(hub, phone):
    hub.add_event()
    phone.answer_box.fill("m" * 1001)
    expect(phone.button("Skip question")).to_be_enabled()
    expect(phone.button("Finish now")).to_be_disabled()


def test_finish_stops_if_its_answer_came_too_late(hub, phone):
    event = hub.add_event()
    held = phone.hold("Answer")
    phone.answer_box.fill(SOCK)
    phone.tap("Finish now")
    hub.own.answer(event, "Yes")
    phone.first_of(held).continue_()
    expect(phone.answer_box).to_have_value(SOCK)
    expect(phone.button("Use for this question")).to_be_enabled()
    assert phone.calls("Finish") == []


@pytest.mark.parametrize(("name", "recorded"), [("Skip question", None), ("Yes", "Yes")])
def test_a_tap_keeps_the_typed_text_for_the_next_question(hub, phone, name, recorded):
    event = hub.add_event()
    phone.answer_box.fill(SOCK)
    phone.tap(name)
    expect(phone.questions).to_have_count(2)
    expect(phone.note).to_contain_text("What you typed was not sent")
    phone.tap("Send")
    phone.eventually(lambda: answers_in(hub, event) == [recorded, SOCK])


def test_done_is_not_offered_until_unsent_text_is_discarded(hub, phone):
    hub.add_event()
    phone.answer_box.fill(SOCK)
    phone.tap("I need help")
    expect(phone.sentence).to_contain_text("help")
    expect(phone.button("Use as the correction")).to_be_enabled()
    expect(phone.answer_box).to_have_value(SOCK)
    expect(phone.button("Done")).to_be_hidden()
    phone.tap("Discard")
    phone.tap("Done")
    phone.shows("Nothing to ask")
    assert phone.stored() == []


@pytest.mark.parametrize("name", ["Send", "Finish now"])
def test_an_answer_on_its_way_still_goes_after_a_reload(hub, phone, name):
    event = hub.add_event()
    phone.fail("Answer")
    phone.answer_box.fill(SOCK)
    phone.tap(name)
    expect(phone.note).to_contain_text("as soon as the device is back")
    phone.page.goto("about:blank")
    phone.mend("Answer")
    phone.page.goto(hub.url + "/")
    expect(phone.button("Skip question" if name == "Send" else "Done")).to_be_enabled()
    assert answers_in(hub, event) == [SOCK]
    assert phone.stored() == []


def test_a_reload_shows_the_draft_with_its_own_event(hub, phone):
    hub.add_event()
    kitchen = hub.add_event(camera="kitchen")
    phone.page.get_by_role("group", name="Conversations").get_by_text("kitchen").tap()
    phone.answer_box.fill(SOCK)
    phone.page.reload()
    expect(phone.answer_box).to_have_value(SOCK)
    phone.tap("Send")
    expect(phone.questions).to_have_count(2)
    assert answers_in(hub, kitchen) == [SOCK]


@pytest.mark.parametrize(
    ("meanwhile", "told"),
    [
        (lambda own, event: own.answer(event, "Yes"), "already answered on another phone"),
        (lambda own, event: own.finish(event), "ended before your answer"),
        (lambda own, event: own.delete(event), "was deleted"),
    ],
    ids=["answered", "ended", "deleted"],
)
@pytest.mark.parametrize("page", ["open", "asleep", "closed"])
def test_a_draft_whose_question_goes_is_kept_and_sent_nowhere(hub, phone, meanwhile, told, page):
    event = hub.add_event()
    phone.answer_box.fill("I dropped")
    if page == "asleep":
        phone.set_hidden(True)
        phone.start_streams_afresh()
    elif page == "closed":
        phone.page.goto("about:blank")
    meanwhile(hub.own, event)
    hub.add_event(camera="kitchen")
    if page == "asleep":
        phone.set_hidden(False)
    elif page == "closed":
        phone.page.goto(hub.url + "/")
        phone.answer_box.press("End")

    expect(phone.note).to_contain_text(told)
    phone.shows("kitchen")
    expect(phone.button("Discard")).to_be_enabled()
    phone.page.keyboard.type(" a sock\n")
    expect(phone.answer_box).to_have_value(SOCK)
    expect(phone.page.locator("#conversation h2")).to_have_text("bedroom")
    assert phone.calls("Answer") == []


def test_a_deleted_event_leaves_only_the_draft_until_that_is_discarded(hub, phone):
    event = hub.own.answer(hub.add_event(), "I made tea").event
    hub.add_event(camera="kitchen")
    expect(phone.answers).to_have_count(1)
    phone.answer_box.fill(SOCK)
    hub.own.delete(event)
    expect(phone.note).to_contain_text("was deleted")
    expect(phone.page.locator("#conversation :is(canvas, .bubble)")).to_have_count(0)
    phone.tap("Discard")
    expect(phone.page.locator("#conversation h2")).to_have_text("kitchen")
    expect(phone.answer_box).to_have_value("")
    assert phone.stored() == []


def test_an_answer_on_its_way_to_a_deleted_event_is_given_back(hub, phone):
    event = hub.add_event()
    phone.calls_may_fail = True
    held = phone.hold("Answer")
    phone.answer(SOCK)
    hub.own.delete(event)
    phone.first_of(held).continue_()
    expect(phone.note).to_contain_text("was deleted")
    expect(phone.answer_box).to_have_value(SOCK)


@pytest.mark.parametrize("ending", ["finish", "delete"])
def test_the_next_event_waits_for_a_tap_even_with_nothing_typed(hub, phone, ending):
    event = hub.add_event()
    hub.add_event(camera="kitchen")
    expect(phone.page).to_have_title("(2) unseen")
    getattr(hub.own, ending)(event)
    expect(phone.button("Next")).to_be_enabled()
    expect(phone.page.locator("#conversation h2")).to_have_text("bedroom")
    phone.tap("Next")
    expect(phone.page.locator("#conversation h2")).to_have_text("kitchen")


def test_the_page_works_without_storage(hub, open_phone):
    hub.add_event()
    phone = open_phone(hub.url + "/", calls_may_fail=True)
    phone.page.add_init_script(NO_STORAGE)
    phone.page.reload()
    phone.shows("This phone is not paired")
    phone.page.goto(hub.link())
    phone.answer_box.fill(SOCK)
    phone.tap("Finish now")
    phone.tap("Correct")
    phone.correction_box.fill("It was a glove.")
    phone.tap("Save")
    expect(phone.sentence).to_have_text("It was a glove.")
