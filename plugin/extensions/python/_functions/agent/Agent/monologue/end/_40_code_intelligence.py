from usr.plugins.code_intelligence.plugin.shim import extension, turns


class TurnEnded(extension.AsyncHook):
    handler = turns.turn_ended
