"""The page when the device answers, but its diary is in trouble."""

from playwright.sync_api import expect

from hub_rig import HubRig
from phone_rig import answers_in, write_entry


def test_a_moved_diary_is_named_also_after_a_reload(tmp_path, open_phone):
    with HubRig(tmp_path) as hub:
        hub.add_event()
        phone = open_phone(hub.link(), calls_may_fail=True)
        phone.answer_box.fill("I dropped a sock")
        (hub.data / "diary.db").rename(tmp_path / "moved.db")
        banner = phone.page.locator("#unreachable")
        expect(banner).to_contain_text("moved")
        phone.page.reload()
        expect(banner).to_contain_text("moved")
        assert "sock" in phone.stored()[0]
        phone.page.close()


def test_an_answer_refused_for_a_full_disk_goes_once_there_is_room(hub, phone):
    event = hub.add_event()
    phone.fail("Answer", "unavailable", "the disk is full")
    phone.answer("I dropped a sock")
    expect(phone.note).to_contain_text("as soon as the device is back. The disk is full.")
    phone.mend("Answer")
    expect(phone.questions).to_have_count(2)
    expect(phone.note).to_be_hidden()
    assert answers_in(hub, event) == ["I dropped a sock"]


def test_an_entry_with_damaged_maps_is_shown_without_them(hub, open_phone):
    event = write_entry(hub, "I dropped a sock")
    with hub.database() as database, database.writing():
        database.rows("UPDATE events SET maps = ? WHERE id = ?", b"\xff\xff\xff", event.id)
    phone = open_phone(hub.link())
    phone.go_to("Diary")
    summary = phone.entries.locator("summary")
    with phone.page.expect_response(lambda reply: "withMaps" in (reply.request.post_data or "")):
        summary.tap()
    summary.tap()
    summary.tap()
    expect(phone.entries.locator(".answered p")).to_have_text("I dropped a sock")
    hub.own.correct(event, "It was a glove.")
    expect(summary).to_contain_text("glove")
    expect(phone.entries.get_by_role("figure")).to_have_count(0)
    assert sum("withMaps" in request for request in phone.calls("List")) == 1
