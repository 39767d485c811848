from usr.plugins.code_intelligence.plugin.shim import extension, release


class PluginsChanged(extension.SyncHook):
    handler = release.plugins_changed
