from usr.plugins.code_intelligence.plugin.shim import extension, release


class PluginToggled(extension.SyncHook):
    handler = release.plugin_toggled
