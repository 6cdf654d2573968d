from datetime import UTC, datetime

import pytest

from tests.support.backend import backend  # noqa: F401
from tests.support.server import IsolatedSettings, database_kind, settings  # noqa: F401
from tests.support.twilio import OUR_NUMBER, twilio  # noqa: F401
from voiceflow.engine.effects import RunTool
from voiceflow.engine.record import CallRecord
from voiceflow.flow.model import Tool
from voiceflow.tools.connectors import Connector
from voiceflow.tools.runner import Toolbox, ToolRunner


@pytest.fixture
def run(twilio):  # noqa: F811
    """Runs one tool in a phone call, with the loopback address allowed."""

    async def run(tool, arguments=None, *, collected=None, variables=None, connector=None, allow=("127.0.0.1",), **how):
        class OneConnector(Toolbox):
            async def connector(self, name):
                return Connector(**connector)

        record = CallRecord(
            id="call_1",
            channel="phone",
            from_number="+12125550188",
            to_number=OUR_NUMBER,
            started_at=datetime.now(UTC),
            collected_fields=collected or {},
        )
        tool = Tool(**{"name": "tool", "type": "http", "connector": connector and "service", **tool})
        effect = RunTool(1, tool, "step", arguments or {}, (variables or {}) | record.collected_fields)
        async with OneConnector(IsolatedSettings(allow_hosts=allow, **twilio.settings)) as toolbox:
            return await ToolRunner(toolbox, **{"simulate": False, **how})(effect, record)

    return run
