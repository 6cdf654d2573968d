import pytest

from tests.support.backend import running_backend
from voiceflow.addresses import HostList, is_public
from voiceflow.errors import InputError
from voiceflow.tools.guard import REDIRECTS, Guard, RequestFailed

PRIVATE = (
    "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.100 224.0.0.1 255.255.255.255 "
    "::1 :: fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:100.64.0.1 64:ff9b::a00:1 2002:a00:1:: ::127.0.0.1"
)


@pytest.mark.parametrize("address", PRIVATE.split())
def test_an_address_that_is_not_on_the_internet_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_an_ordinary_address_is_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    ("entry", "host", "port", "covered"),
    [
        ("crm.internal", "CRM.internal.", 80, True),
        ("crm.internal", "other.crm.internal", 80, False),
        ("crm.internal:8443", "crm.internal", 443, False),
        ("https://crm.internal/path", "crm.internal", 443, True),
        ("*.internal", "crm.internal", 80, True),
        ("*.internal", "notinternal", 80, False),
        ("10.0.0.0/8", "10.2.3.4", 80, True),
        ("10.0.0.0/8", "crm.internal", 80, False),
        ("[::1]:80", "0::1", 80, True),
        ("::1", "::1", 81, True),
    ],
)
def test_a_host_list_takes_names_addresses_networks_and_ports(entry, host, port, covered):
    assert HostList([entry]).covers(host, port) == covered


def test_an_entry_that_is_no_host_is_named():
    with pytest.raises(InputError, match="crm:port"):
        HostList(["crm:port"])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
async def test_a_private_listener_is_not_reached_by_default(backend, host):
    async with Guard() as guard:
        with pytest.raises(RequestFailed, match="VOICEFLOW_ALLOW_HOSTS") as refusal:
            await guard.request("GET", backend.url.replace("127.0.0.1", host), timeout_s=5)
    assert not refusal.value.sent
    assert backend.received == []


async def test_a_host_that_is_allowed_by_name_does_not_allow_its_address(backend):
    async with Guard(["localhost"]) as guard:
        assert (await guard.request("GET", backend.url.replace("127.0.0.1", "localhost"), timeout_s=5)).status == 200
        with pytest.raises(RequestFailed, match="private"):
            await guard.request("GET", backend.url, timeout_s=5)


async def test_a_redirect_is_guarded_too(backend):
    async with running_backend() as inner, Guard([backend.host]) as guard:
        with pytest.raises(RequestFailed, match="private"):
            await guard.request("GET", f"{backend.url}/redirect/302?to={inner.url}", timeout_s=5, follow=REDIRECTS)
        assert inner.received == []


async def test_headers_do_not_follow_a_redirect_to_another_origin(backend):
    async with running_backend() as other, Guard(["127.0.0.1"]) as guard:
        url = f"{backend.url}/redirect/307?to={other.url}"
        await guard.request("GET", url, headers={"X-Key": "k"}, timeout_s=5, follow=REDIRECTS)
        assert "X-Key" in backend.received[0].headers
        assert "X-Key" not in other.received[0].headers


async def test_redirects_are_not_followed_unasked_nor_for_ever(backend):
    async with Guard(["127.0.0.1"]) as guard:
        assert (await guard.request("GET", f"{backend.url}/redirect/302", timeout_s=5)).status == 302
        with pytest.raises(RequestFailed, match="more than 5 redirects"):
            await guard.request("GET", f"{backend.url}/redirect/302", timeout_s=5, follow=REDIRECTS)


@pytest.mark.parametrize("url", ["ftp://127.0.0.1", "127.0.0.1", "http://", "http://[bad"])
async def test_only_http_urls_are_taken(url):
    async with Guard() as guard:
        with pytest.raises(RequestFailed, match="http://"):
            await guard.request("GET", url, timeout_s=5)
