"""Which running server a command talks to."""

from typing import Annotated

import typer
from pydantic import SecretStr
from pydantic_settings import BaseSettings

from voiceflow.settings import Settings

Url = Annotated[str | None, typer.Option(help="The server. Default: VOICEFLOW_URL, else http://127.0.0.1:8080.")]


class ClientSettings(BaseSettings):
    model_config = Settings.model_config

    url: str = "http://127.0.0.1:8080"
    api_key: SecretStr | None = None
