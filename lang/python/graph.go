package python

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"codeintel/index/graph"
)

// Graph gives Python's imports, fixtures and test runners.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Default }

func (family) Traits() graph.Traits {
	return graph.Traits{
		Constructors:   []string{"__init__", "__new__", "__post_init__"},
		CallMethod:     "__call__",
		IndexMethod:    "__getitem__",
		SpecialAffix:   "__",
		HandlerFactory: "as_view",
		AllTestsNamed:  true,
		TestHooks:      []string{"pytestmark"},
		SetUpFiles:     []string{"conftest.py", "__init__.py"},
		Lookups: strings.Fields(
			"getattr globals vars eval exec getmembers import_module usefixtures getfixturevalue lazy_fixture doctest"),
		PlainDecorators: strings.Fields("property setter deleter getter staticmethod classmethod abstractmethod " +
			"overload override final dataclass define frozen total_ordering unique wraps cache lru_cache " +
			"cached_property contextmanager asynccontextmanager runtime_checkable deprecated fixture"),
		Spawners: strings.Fields("subprocess runpy pexpect sh plumbum system popen pytester testdir script_runner"),
	}
}

// pyproject is what the graph reads in pyproject.toml.
type pyproject struct {
	Project struct{ Scripts map[string]any }
	Tool    struct {
		Poetry struct{ Scripts map[string]any }
	}
}

func (family) ReadManifest(_ string, text []byte) (any, error) {
	var manifest pyproject
	err := toml.Unmarshal(text, &manifest)
	return manifest, err
}

func (family) Entries(_ graph.Resolver, f *graph.File) (entries []graph.Entry) {
	if path.Base(f.Path) == "__main__.py" {
		return []graph.Entry{{Path: f.Path, What: "runs as a module"}}
	}
	manifest, _ := f.Settings.(pyproject)
	return slices.Concat(f.CommandEntries(manifest.Project.Scripts), f.CommandEntries(manifest.Tool.Poetry.Scripts))
}
