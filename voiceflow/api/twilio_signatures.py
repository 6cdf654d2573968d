"""Whether Twilio sent a request. It signs our public address, which behind a proxy is not the one that we see."""

from urllib.parse import parse_qsl

from multidict import MultiDict
from twilio.request_validator import RequestValidator

from voiceflow.api.problems import Problem
from voiceflow.api.request import REQUEST_BYTES, Request, read_bytes

_MAX_FIELDS = 500


def require_signature(request: Request, urls: list[str], form: MultiDict[str]) -> None:
    validator = RequestValidator(request.context.secrets.twilio_token)
    signature = request.http.headers.get("X-Twilio-Signature", "")
    try:
        signed = signature.isascii() and any(validator.validate(url, form, signature) for url in urls)
    except ValueError:
        signed = False
    if not signed:
        raise Problem(403, "Twilio's signature is missing or wrong: check TWILIO_AUTH_TOKEN and VOICEFLOW_PUBLIC_URL")


async def signed_form(request: Request) -> dict[str, str]:
    body = (await read_bytes(request.http, REQUEST_BYTES)).decode(errors="replace")
    try:
        form = MultiDict(parse_qsl(body, keep_blank_values=True, max_num_fields=_MAX_FIELDS))
    except ValueError:
        raise Problem(413, f"the form has more than the limit of {_MAX_FIELDS} fields") from None
    require_signature(request, [request.context.public_url + request.http.raw_path], form)
    return dict(form)
