from usr.plugins.code_intelligence.plugin.shim import chats, extension


class ToolStarting(extension.AsyncHook):
    handler = chats.tool_starting
