make lint-plugin
