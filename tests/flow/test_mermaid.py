from tests.support.checking import agent
from tests.support.talk import ai, always, line
from voiceflow.flow.mermaid import mermaid
from voiceflow.flow.model import Agent


def test_ids_and_conditions_cannot_break_the_diagram():
    steps = line("a--b", ai("end", when='Says "<b>hi</b>"\nor | more')), line("end", always("_back"))
    assert mermaid(Agent.model_validate(agent(*steps, anywhere=[ai("end", when="Bye")]))).splitlines() == [
        "flowchart TD",
        '    start(("start")) --> s_a_h_hb',
        '    s_a_h_hb["a--b"]',
        '    s_end["end"]',
        '    back(("back"))',
        '    s_a_h_hb -->|"Says #34;#60;b#62;hi#60;/b#62;#34; or #124; more"| s_end',
        '    s_end -->|"always"| back',
        '    anywhere(("anywhere")) -.->|"Bye"| s_end',
    ]
