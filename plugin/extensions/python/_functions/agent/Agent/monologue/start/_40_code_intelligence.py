from usr.plugins.code_intelligence.plugin.shim import extension, turns


class TurnStarted(extension.AsyncHook):
    handler = turns.turn_started
