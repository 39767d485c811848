from helpers import plugins


def get_settings() -> dict[str, str]:
    return {"workdir_path": str(plugins.base / "usr" / "workdir")}
