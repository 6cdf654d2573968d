import pytest
from playwright.async_api import expect

from tests.support.programs import missing
from tests.support.studio import link, open_tab, studio_page
from tests.support.studio_tour import builder_screens, call_screens, workspace_screens
from voiceflow.api.studio import STATIC

AXE = STATIC.parent / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS_FINDINGS = """async (runOnly) => {
    const {violations} = await axe.run({...(runOnly && {runOnly}), resultTypes: ["violations"]});
    return violations
        .filter(({impact}) => impact === "serious" || impact === "critical")
        .flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
}"""
SCROLLS_SIDEWAYS = """() => [...document.querySelectorAll("html, main, .scroller, .side-body, .box")]
    .some((part) => part.scrollWidth > part.clientWidth && !part.querySelector(".react-flow"))"""


@pytest.mark.parametrize("tour", ["builder", "calls", "workspace"])
async def test_no_screen_has_a_serious_axe_finding_or_overflows(page, server, agent_id, tour):
    if not AXE.is_file():
        missing("axe-core")
    await page.add_init_script(path=AXE)
    screens = {
        "builder": builder_screens(page, agent_id),
        "calls": call_screens(page, agent_id),
        "workspace": workspace_screens(page, server, agent_id),
    }
    findings = []
    async for screen in screens[tour]:
        await expect(page.get_by_role("status", name="Loading")).to_have_count(0)
        for scheme, rules in (("dark", ["color-contrast"]), ("light", None)):
            await page.emulate_media(color_scheme=scheme)
            await expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", scheme)
            findings += [f"{screen}, {scheme}: {found}" for found in await page.evaluate(SERIOUS_FINDINGS, rules)]
        if await page.evaluate(SCROLLS_SIDEWAYS):
            findings.append(f"{screen} does not fit")
    assert not findings, "\n".join(findings)


async def test_history_fits_a_phone(browser, server, agent_id):
    chat = await server.post("/api/chats", {"agent_id": agent_id, "draft": True})
    await server.post(f"/api/chats/{chat['id']}/messages", {"text": "I need a cleaning " + "very" * 60})
    async with studio_page(browser, server, "viewer", viewport={"width": 375, "height": 700}) as page:
        await page.goto("/")
        await page.get_by_role("button", name="Menu").click()
        await link(page, "Call history").click()
        await expect(link(page, "Chat")).to_be_visible()
        assert not await page.evaluate(SCROLLS_SIDEWAYS)
        await link(page, "Chat").click()
        for tab in ("Transcript", "Decisions", "Turn timing"):
            await open_tab(page, tab)
            assert not await page.evaluate(SCROLLS_SIDEWAYS), tab
