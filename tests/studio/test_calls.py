from playwright.async_api import expect

from tests.support.studio import button, card, choose, field, link, open_tab, say

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


async def test_a_chat_takes_test_values_and_events_and_labels_what_is_simulated(page, agent_id):
    await page.goto(f"/agents/{agent_id}/test")
    await field(page, "callee_name").fill("Sam")
    await field(page, "balance").fill("900")
    await choose(page, "Approval outcome", "Approved")
    await button(page, "Start chat").click()
    await say(page, "I need a cleaning")
    conversation = page.get_by_role("log")
    in_order = ["Hi Sam", "cleaning", "greet → route", "route → ask_manager", "Approved Simulated"]
    in_order += ["ask_manager → book", "book_slot Succeeded Simulated", "book → bye", "You are booked."]
    await expect(conversation.locator("> *")).to_contain_text(in_order)

    await button(page, "Apply & restart chat").click()
    await expect(card(page, "greet")).to_have_attribute("data-look", "current")
    await button(page, "Send an event").click()
    await choose(page, "Event", "office_closed")
    await button(page, "Send").click()
    await expect(conversation).to_contain_text("greet → sorry · Event")


async def test_a_live_call_updates_in_place_and_its_callers_markup_stays_text(page, server, agent_id):
    chat = await server.post("/api/chats", {"agent_id": agent_id, "variables": {"callee_name": MARKUP, "balance": 900}})
    await page.goto("/calls")
    await expect(page.get_by_role("row").last).to_contain_text("In progress")
    await link(page, "Chat").click()
    await expect(page.get_by_role("log")).to_contain_text(f"Hi {MARKUP}")
    await server.post(f"/api/chats/{chat['id']}/messages", {"text": f"A cleaning {MARKUP}"})
    await expect(page.get_by_role("log")).to_contain_text(f"A cleaning {MARKUP}")
    await expect(page.locator("main img")).to_have_count(0)
    await open_tab(page, "Raw data")
    await expect(page.get_by_role("tabpanel")).to_contain_text(MARKUP)

    await link(page, "Approvals 1").click()
    await expect(page.get_by_text(f"May {MARKUP} book")).to_be_visible()
    await expect(page.locator("main img")).to_have_count(0)
    await button(page, "Reject").click()
    await expect(page.get_by_text("Nobody is waiting")).to_be_visible()
    await link(page, "Call history").click()
    await expect(page.get_by_role("row").last).to_contain_text("Completed")
    await button(page, "Filters").click()
    await choose(page, "Tests", "Only tests")
    await expect(page.get_by_text("No call matches")).to_be_visible()
    await expect(link(page, "Export CSV")).to_have_attribute("href", "/api/calls.csv?test=true")
