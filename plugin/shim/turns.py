"""Puts feedback where the model will see it, and lets no turn end unchecked."""

import copy
from typing import Any

from . import chats, feedback, host, saves
from .feedback import LABEL
from .folders import NAME
from .refusal import Json
from .threads import off_loop

# The turn's answer came through a tool, and has been checked there.
_CHECKED = "_code_intelligence_checked"
# The next monologue goes on with this turn.
_RESUMING = "_code_intelligence_resuming"


async def turn_started(agent: host.Agent, **_: Any) -> None:
    """It hooks the call of `monologue`: the host fires `monologue_start` again when it restarts the loop in a turn."""
    if not agent.data.pop(_RESUMING, False):
        await off_loop(feedback.begin_turn, agent)


async def step_starting(agent: host.Agent, **_: Any) -> None:
    """Late findings go into the history: with stateful native calls the model is sent nothing else."""
    agent.data.pop(_CHECKED, None)
    _, text = await off_loop(feedback.collect, agent)
    if text:
        agent.hist_add_tool_result(NAME, LABEL + text)
    text = await off_loop(saves.news, agent)
    if text:
        agent.hist_add_tool_result(NAME, LABEL + text)


async def tool_finished(agent: host.Agent, response: Any, tool_name: str, **_: Any) -> None:
    if tool_name.startswith("text_editor"):
        await off_loop(feedback.start_server_early, agent)
    principal = chats.principal(agent)
    if principal is not agent:  # a job's result may never be collected
        await off_loop(feedback.start_checks, principal)
        return
    result, text = await off_loop(feedback.collect, agent, completing=bool(response.break_loop))
    if not response.break_loop:
        if text:
            response.message = f"{response.message}\n\n{LABEL}{text}"
        _keep_label_from_user(agent, response)
    elif result.get("resume"):
        _send_back(agent, response, tool_name, text)
    else:
        agent.data[_CHECKED] = True
        response.message = _with_what_is_left(agent, response.message, result, text)


async def turn_ended(agent: host.Agent, data: Json, **_: Any) -> None:
    """A reply in plain text ends the host's loop with no tool call, so sending it back starts that loop again."""
    if agent.data.pop(_CHECKED, False) or data.get("exception") or not isinstance(data.get("result"), str):
        return
    result, text = await off_loop(feedback.collect, agent, completing=True)
    if not result.get("resume"):
        data["result"] = _with_what_is_left(agent, data["result"], result, text)
        return
    agent.hist_add_tool_result(NAME, _objection(agent, text))
    agent.data[_RESUMING] = True
    try:
        data["result"] = await agent.monologue()
    except Exception as error:  # it is the host's, and must not be taken for a fault of this hook
        data["exception"] = error
    finally:
        agent.data.pop(_RESUMING, None)


def _with_what_is_left(agent: host.Agent, answer: str, result: Json, text: str) -> str:
    if not text or (result["status"] == "current" and not result.get("errors")):
        return answer
    host.tell_chat(agent, "left with errors" if result.get("errors") else "not confirmed clean", text)
    return f"{answer}\n\n{'' if chats.answers_the_user(agent) else LABEL}{text}"


def _objection(agent: host.Agent, text: str) -> str:
    host.tell_chat(agent, "sent back to fix new errors", text)
    return f"Your edits left new errors. Fix them, or explain why they stay, then respond again.\n{LABEL}{text}"


def _send_back(agent: host.Agent, response: Any, tool_name: str, text: str) -> None:
    """Returns control to the model. The response tool writes no history, so the reason is written here."""
    answer = copy.copy(response)
    response.break_loop = False
    response.message = _objection(agent, text)

    tool = getattr(agent.loop_data, "current_tool", None)
    if tool is None:
        agent.hist_add_tool_result(tool_name, response.message)
        return
    finish = tool.after_execution

    # A native call's result must carry an item that the host adds to `additional` only after this hook.
    async def finish_then_record(final: Any, **kwargs: Any) -> None:
        await finish(answer, **kwargs)
        agent.hist_add_tool_result(tool_name, final.message, **(final.additional or {}))

    tool.after_execution = finish_then_record


def _keep_label_from_user(agent: host.Agent, response: Any) -> None:
    """The host copies a tool's result into the chat."""
    tool: Any = getattr(agent.loop_data, "current_tool", None)
    if LABEL not in response.message or getattr(tool, "log", None) is None:
        return
    finish = tool.after_execution

    async def finish_then_tidy(final: Any, **kwargs: Any) -> None:
        await finish(final, **kwargs)
        if LABEL in tool.log.content:
            tool.log.update(content=tool.log.content.replace(LABEL, ""))

    tool.after_execution = finish_then_tidy
