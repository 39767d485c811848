"""Whose work a call is. The host's `parallel` runs each call in a throwaway chat, and each subordinate in a child."""

from typing import Any

import agent as host_agent

Agent = Any

# The host keeps these in a job's chat.
_PARENT = "_parallel_parent_context_id"
_KIND = "_parallel_worker_kind"
# It does not record which of the parent's agents started the job.
_LAST_CALLER = "_code_intelligence_parallel_caller"
_PRINCIPAL = "_code_intelligence_principal"


def _parent(chat: Any) -> Any:
    parent_id = chat.get_data(_PARENT)
    return host_agent.AgentContext.get(parent_id) if parent_id else None


def principal(agent: Agent) -> Agent:
    """The agent whose grants, edits, proposals and debug sessions these are: for a job, the one that started it."""
    parent = _parent(agent.context)
    if parent is None or agent.context.get_data(_KIND) == "subordinate":
        return agent
    return agent.data.setdefault(_PRINCIPAL, parent.get_data(_LAST_CALLER) or parent.agent0)


async def tool_starting(agent: Agent, tool_name: str, **_: Any) -> None:
    if tool_name == "parallel":
        agent.context.set_data(_LAST_CALLER, agent)
    else:
        principal(agent)  # a job in the background may outlast the next agent's call of `parallel`


def works_for(agent: Agent, chat: Any) -> bool:
    """Whether the agent is one of the chat's, or of a child that it started."""
    member = agent.context
    while member is not None and member is not chat:
        member = _parent(member)
    return member is chat


def answers_the_user(agent: Agent) -> bool:
    return agent.number == 0 and _parent(agent.context) is None


def title(agent: Agent) -> str:
    """What the panel calls an agent."""
    place = f"A{agent.number}" if _parent(agent.context) is None else "parallel"
    return f"{agent.config.profile or 'agent'} ({place})"


def first_agents() -> list[Agent]:
    """Those of the user's chats, the most recently active first."""
    chats = [chat for chat in host_agent.AgentContext.all() if _parent(chat) is None]
    return [chat.agent0 for chat in sorted(chats, key=lambda chat: chat.last_message.timestamp(), reverse=True)]
