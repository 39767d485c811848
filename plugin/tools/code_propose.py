from usr.plugins.code_intelligence.plugin.shim import tool


class CodePropose(tool.SidecarTool):
    tool_name = "code_propose"
