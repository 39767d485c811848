from usr.plugins.code_intelligence.plugin.shim import tool


class DebugControl(tool.SidecarTool):
    tool_name = "debug_control"
