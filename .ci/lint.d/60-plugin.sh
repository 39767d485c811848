make -f plugin/plugin.mk lint-plugin
