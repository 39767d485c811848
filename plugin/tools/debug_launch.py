from usr.plugins.code_intelligence.plugin.shim import tool


class DebugLaunch(tool.SidecarTool):
    tool_name = "debug_launch"
