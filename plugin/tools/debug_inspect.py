from usr.plugins.code_intelligence.plugin.shim import tool


class DebugInspect(tool.SidecarTool):
    tool_name = "debug_inspect"
