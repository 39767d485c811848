"""Writes the release ZIP: python3 plugin/release/package.py OUTPUT.zip NOTICES codeintel-OS-ARCH..."""

import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]

# Source, and its place in the ZIP. Naming what goes in keeps state and saved settings out.
_CONTENTS = {
    **{name: name for name in ("plugin.yaml", "hooks.py", "webui", "plugin/shim")},
    **{name: name for name in ("LICENSE", "README.md", "CHANGELOG.md", "docs")},
    **{f"plugin/{name}": name for name in ("api", "default_config.yaml", "extensions", "prompts", "tools")},
}


def _members() -> Iterator[tuple[Path, Path]]:
    for source_name, place in _CONTENTS.items():
        source = REPOSITORY / source_name
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            within = path.relative_to(source)
            if path.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in within.parts):
                yield path, place / within


def write(output: Path, notices: Path, binaries: list[Path], compression: int = zipfile.ZIP_DEFLATED) -> None:
    """The same inputs give the same bytes: members are sorted and carry no dates."""
    partial = output.with_suffix(".partial")
    built = [(notices, Path(notices.name)), *((binary, Path("bin", binary.name)) for binary in binaries)]
    with zipfile.ZipFile(partial, "w") as archive:
        for path, place in [*_members(), *built]:
            member = zipfile.ZipInfo(f"code_intelligence/{place.as_posix()}")
            member.external_attr = (0o100755 if path in binaries else 0o100644) << 16
            archive.writestr(member, path.read_bytes(), compression)
    partial.replace(output)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    write(Path(sys.argv[1]), Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
