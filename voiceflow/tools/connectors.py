"""Credentials that live outside the agent, and the hosts that may be sent them."""

from base64 import b64encode
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from voiceflow.addresses import Host
from voiceflow.errors import InputError

HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")]
OneLine = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00-\x1f\x7f]*$")]


class Connector(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, hide_input_in_errors=True)

    type: Literal["http", "smtp"] = "http"
    hosts: list[str] = Field(min_length=1, description="Who may be sent the secrets. For smtp: the mail server.")
    headers: dict[HeaderName, OneLine] = Field({}, repr=False, description="Secret. Added to each request.")
    query: dict[str, OneLine] = Field({}, repr=False, description="Secret. Added to each URL.")
    username: OneLine = Field("", description="For HTTP basic authentication, or for the mail server.")
    password: str = Field("", repr=False, description="Secret.")
    security: Literal["starttls", "tls", "none"] = Field("starttls", description="smtp only.")
    sender: OneLine = Field("", description="smtp only: the From address of tools that name none.")

    @model_validator(mode="after")
    def _hosts_are_usable(self) -> Self:
        try:
            hosts = [Host.parse(host) for host in self.hosts]
        except InputError as error:
            raise ValueError(str(error)) from None
        if self.type == "smtp" and (len(hosts) > 1 or {"*", "/"} & set(hosts[0].name)):
            raise ValueError("an smtp connector has one host, its mail server")
        return self

    @property
    def http_headers(self) -> dict[str, str]:
        if not (self.username or self.password):
            return self.headers
        basic = b64encode(f"{self.username}:{self.password}".encode()).decode()
        return {"Authorization": f"Basic {basic}", **self.headers}

    @property
    def secrets(self) -> list[str]:
        return [*self.http_headers.values(), *self.query.values(), self.password]
