from usr.plugins.code_intelligence.plugin.shim import tool


class CodeTest(tool.SidecarTool):
    tool_name = "code_test"
