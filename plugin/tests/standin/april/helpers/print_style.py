from types import SimpleNamespace

warnings: list[str] = []

PrintStyle = SimpleNamespace(warning=warnings.append)
