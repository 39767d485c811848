from usr.plugins.code_intelligence.plugin.shim import extension, turns


class StepStarting(extension.AsyncHook):
    handler = turns.step_starting
