from usr.plugins.code_intelligence.plugin.shim import extension, feedback


class TurnStarted(extension.AsyncHook):
    handler = feedback.turn_started
