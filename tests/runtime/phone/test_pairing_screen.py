import re

from playwright.sync_api import expect

from phone_rig import answers_in, write_entry


def test_pairing_hides_the_code_and_outlasts_a_second_use_of_it(hub, open_phone, result_of):
    link = hub.link()
    phone = open_phone(link)
    phone.shows("Nothing to ask")
    assert phone.page.url == f"{hub.url}/"
    assert phone.page.evaluate("document.cookie") == ""
    assert result_of("phones", "--config", hub.config)[-1]["name"].startswith("Chrome on ")

    phone.calls_may_fail = True
    phone.page.goto("about:blank")
    phone.page.goto(link)
    phone.shows("Nothing to ask")

    stranger = open_phone(link, calls_may_fail=True)
    stranger.shows("This phone is not paired")
    expect(stranger.page.locator("#pairing-refusal")).to_contain_text("code")


def test_a_revoked_phone_loses_the_diary_until_it_pairs_again(hub, open_phone, unseen, result_of):
    write_entry(hub, "I dropped a sock")
    phone = open_phone(hub.link(), calls_may_fail=True)
    phone.go_to("Diary")
    phone.entries.tap()
    phone.tap("Correct")
    newest = result_of("phones", "--config", hub.config)[-1]
    unseen("phones", "--config", hub.config, "--revoke", newest["id"])

    phone.shows("Run unseen pair on the device")
    assert "sock" not in phone.page.content()
    expect(phone.page.locator("canvas, dialog[open]")).to_have_count(0)
    phone.page.goto(hub.link())  # only the fragment differs, so the page is not loaded again
    phone.go_to("Diary")
    expect(phone.entries).to_contain_text("sock")


def test_a_revoked_phone_is_told_so_and_keeps_nothing_typed(hub, phone, unseen, result_of):
    write_entry(hub, "I made tea")
    hub.add_event()
    phone.fail("Answer")
    phone.answer("I dropped a sock")
    phone.go_to("Diary")
    phone.entries.filter(has_text="tea").tap()
    phone.tap("Correct")
    phone.correction_box.fill("It was coffee.")
    assert len(phone.stored()) == 2
    newest = result_of("phones", "--config", hub.config)[-1]
    unseen("phones", "--config", hub.config, "--revoke", newest["id"])

    phone.shows("pairing was revoked")
    assert phone.stored() == []
    phone.page.reload()
    phone.shows("pairing was revoked")
    phone.shows("in the folder that holds home.yaml, or run the command that the demo printed")


def test_a_phone_revoked_while_away_sends_nothing_old_once_paired(hub, phone, unseen, result_of):
    event = hub.add_event()
    phone.fail("Answer")
    phone.answer("I dropped a sock")
    phone.page.goto("about:blank")
    phone.mend("Answer")
    newest = result_of("phones", "--config", hub.config)[-1]
    unseen("phones", "--config", hub.config, "--revoke", newest["id"])

    phone.page.goto(hub.link())
    expect(phone.button("Skip question")).to_be_enabled()
    assert (phone.stored(), answers_in(hub, event)) == ([], [])


def test_pairing_again_leaves_one_row_and_keeps_a_draft(hub, phone, result_of):
    hub.add_event()
    phone.answer_box.fill("I dropped a sock")
    before = result_of("phones", "--config", hub.config)
    with phone.page.expect_response("**/Watch?*"):
        phone.page.goto(hub.link())
    assert len(phone.calls("Pair")) == 2
    assert len(result_of("phones", "--config", hub.config)) == len(before)
    phone.tap("Send")
    expect(phone.questions).to_have_count(2)


def test_a_lost_reply_does_not_use_up_the_link(hub, open_phone, result_of):
    def lose_reply(route):
        route.fetch()
        phone.context.clear_cookies()
        route.abort()

    before = result_of("phones", "--config", hub.config)
    phone = open_phone(hub.url + "/", calls_may_fail=True)
    phone.shows("This phone is not paired")
    held = phone.hold("Pair")
    phone.page.goto(hub.link())
    lose_reply(phone.first_of(held))
    phone.eventually(lambda: len(held) == 2)
    phone.page.reload()
    phone.eventually(lambda: len(held) == 3)
    held[2].continue_()

    phone.shows("Nothing to ask")
    (attempt,) = {request["attempt"] for request in phone.calls("Pair")}
    assert re.fullmatch("[0-9a-f]{32}", attempt)
    assert len(result_of("phones", "--config", hub.config)) == len(before) + 1
    assert phone.stored() == []
