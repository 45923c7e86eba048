"""Each answer in the form that the calling client reads."""

from sdd.cli.hooks.calls import Call, Json


def note(call: Call, text: str) -> Json | None:
    """Add text, if there is any, to the agent's context."""
    if not text:
        return None
    if call.client == "cursor":
        return {"additional_context": text}
    if call.event == "BeforeTool":  # Gemini CLI's subagent hears only its own prompt
        prompt = f"{call.arguments['prompt']}\n\n{text}"
        return _specific(call, tool_input=call.arguments | {"prompt": prompt})
    return _specific(call, additionalContext=text)


def permission(call: Call, decision: str, reason: str) -> Json:
    """Allow a tool, deny it, or ask the human."""
    if call.client == "cursor":
        return {"permission": decision, "user_message": reason, "agent_message": reason}
    if call.client == "gemini":
        return {"decision": decision, "reason": reason, "systemMessage": reason}
    return _specific(call, permissionDecision=decision, permissionDecisionReason=reason)


def hold(call: Call, reason: str) -> Json:
    """Keep the agent from stopping."""
    if call.client == "cursor":
        return {"followup_message": reason}
    if call.client == "copilot":
        return _specific(call, decision="block", reason=reason)
    return {"decision": "block", "reason": reason}


def _specific(call: Call, **fields: object) -> Json:
    reply = {"hookSpecificOutput": {"hookEventName": call.event, **fields}}
    # Copilot CLI reads the top level, and VS Code, which runs the same hooks, only what is inside.
    return fields | reply if call.client == "copilot" else reply
