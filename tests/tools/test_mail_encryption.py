import asyncio
import ssl
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from aiosmtpd.smtp import SMTP
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    pem, file = serialization.Encoding.PEM, tmp_path / "localhost.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + secret)
    return file


@pytest.mark.parametrize("security", ["starttls", "tls"])
async def test_mail_goes_encrypted_and_only_to_a_server_that_is_trusted(run, certificate, monkeypatch, security):
    context, taken = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    context.load_cert_chain(certificate)

    async def take(server, session, envelope):
        taken.append(server.transport.get_extra_info("ssl_object") is not None)
        return "250 queued"

    upgrade, at_once = (context, None) if security == "starttls" else (None, context)
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(SimpleNamespace(handle_DATA=take), hostname="localhost", tls_context=upgrade),
        "127.0.0.1",
        0,
        ssl=at_once,
    )
    host = f"localhost:{server.sockets[0].getsockname()[1]}"
    connector = {"type": "smtp", "hosts": [host], "security": security, "sender": "agent@clinic.example"}
    mail = {"type": "email", "to": "desk@clinic.example", "message": "Hello"}
    untrusted = await run(mail, connector=connector)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    trusted = await run(mail, connector=connector)
    server.close()
    assert (untrusted.status, trusted.status, taken) == ("failed", "ok", [True])
