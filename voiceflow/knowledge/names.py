"""Which libraries an agent reads."""

from voiceflow.flow.model import Agent


def library_names(agent: Agent) -> set[str]:
    return {
        knowledge.library for knowledge in (agent.knowledge, *(step.knowledge for step in agent.steps)) if knowledge
    }
