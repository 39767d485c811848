package pytidy

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/syntax"
)

// directive is a comment about the whole file.
var directive = lazy.MustCompile(`^#!|^#.*coding[:=]|^# *(///|pyright:|mypy:|ruff:|flake8:|type: *ignore)`)

// inertDecorators hand their target to nobody.
var inertDecorators = strings.Fields(`property staticmethod classmethod abstractmethod overload final
	cached_property cache lru_cache wraps contextmanager asynccontextmanager dataclass total_ordering setter getter
	deleter runtime_checkable singledispatch no_type_check deprecated unique`)

// decoratorName is the last name of a decorator such as @a.b(x).
func decoratorName(decorator *syntax.Node) string {
	name, _, _ := strings.Cut(decorator.Text(), "(")
	name, _, _ = strings.Cut(name, "#")
	return strings.TrimSpace(name[strings.LastIndexAny(name, ".@")+1:])
}

func isInert(decorator *syntax.Node) bool {
	return slices.Contains(inertDecorators, decoratorName(decorator))
}

// loadedFile is one in which a framework or a tool looks names up.
var loadedFile = lazy.MustCompile(`/(conftest|conf|\w*settings|urls|wsgi|asgi|gunicorn\.conf|noxfile|fabfile|dodo|` +
	`lambda_function|locustfile|celeryconfig|sitecustomize|hatch_build)\.py$|` +
	`/(settings|migrations|versions|management/commands|templatetags)/[^/]+\.py$`)

func isLoadedByName(path string) bool { return loadedFile.MatchString("/" + filepath.ToSlash(path)) }
