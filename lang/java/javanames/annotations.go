package javanames

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

var (
	// These make nothing of the name of what they are on, nor of its members'.
	passiveAnnotations = strings.Fields(`Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Serial
		Nullable NonNull Nonnull NotNull CheckForNull CheckReturnValue CanIgnoreReturnValue VisibleForTesting Contract
		Retention Target Documented Inherited Repeatable Generated Immutable ThreadSafe NullMarked Beta
		Test ParameterizedTest RepeatedTest Before After BeforeClass AfterClass BeforeEach AfterEach BeforeAll AfterAll
		Rule Ignore Disabled DisplayName Nested Tag Timeout TempDir RunWith ExtendWith ValueSource CsvSource
		PostConstruct PreDestroy Transactional Singleton Slf4j JsonIgnore Transient`)
	// These name a bean after its class, and leave its members alone.
	beanAnnotations = strings.Fields(`Component Service Repository Controller RestController Configuration Named
		SpringBootApplication RequestMapping`)
	// These give a member its outside name, if they have a string.
	namingAnnotations = strings.Fields(`JsonProperty SerializedName Column JoinColumn XmlElement XmlAttribute Json
		JsonbProperty PathVariable RequestParam RequestHeader Param QueryParam PathParam Value Qualifier Named
		GetMapping PostMapping PutMapping PatchMapping DeleteMapping RequestMapping`)
	givesName = lazy.MustCompile(`^\(\s*"|\b(name|value)\s*=\s*"`)
)

func annotationsOf(declaration *syntax.Node) []*syntax.Node {
	return modifiersOf(declaration).All("annotation", "marker_annotation")
}

func annotationName(annotation *syntax.Node) string { return lastName(annotation.Child("name")).Text() }

func isPassive(annotation *syntax.Node) bool {
	return slices.Contains(passiveAnnotations, annotationName(annotation))
}

func isNaming(annotation *syntax.Node) bool {
	return slices.Contains(namingAnnotations, annotationName(annotation)) &&
		givesName.MatchString(annotation.Child("arguments").Text())
}

// keepsOutsideName reports whether a member tells serialisers what to call it, or to leave it out.
func keepsOutsideName(member *syntax.Node) bool {
	return has(member, "transient") || slices.ContainsFunc(annotationsOf(member), func(annotation *syntax.Node) bool {
		return isNaming(annotation) || annotationName(annotation) == "JsonIgnore"
	})
}

// checkAnnotations flags those whose framework may read a declaration's name.
func checkAnnotations(found *names.Hazards, s *names.Survey, d names.Declaration) {
	var annotations []*syntax.Node
	switch declaration := memberOf(d.Node); {
	case d.IsClass:
		annotations = annotationsOf(d.Definition)
	case declaration != nil:
		annotations = annotationsOf(declaration)
		if isProperty(s, d) && !keepsOutsideName(declaration) {
			annotations = append(annotations, slices.DeleteFunc(annotationsOf(d.Owner), func(n *syntax.Node) bool {
				return slices.Contains(beanAnnotations, annotationName(n))
			})...)
		}
	case d.Node.Up().Is("formal_parameter") && !keepsOutsideName(d.Node.Up()):
		annotations = slices.Concat(annotationsOf(d.Node.Up()), annotationsOf(d.Scope))
		annotations = slices.DeleteFunc(annotations, func(n *syntax.Node) bool { return annotationName(n) == "Inject" })
	}
	for _, annotation := range annotations {
		isSettled := isNaming(annotation) && (d.Kind != names.Local || annotation.Up().Up() == d.Node.Up())
		if !isPassive(annotation) && !isSettled {
			found.Add(names.Convention, d.Use, "@%s may make something of its name", annotationName(annotation))
			return
		}
	}
}

var accessor = lazy.MustCompile(`^(?:get|set|is)(\p{Lu})(.*)$`)

// propertyOf is the name under which libraries know what an accessor gives, or "".
func propertyOf(method string) string {
	if found := accessor.FindStringSubmatch(method); found != nil {
		return strings.ToLower(found[1]) + found[2]
	}
	return ""
}

// isProperty reports whether a member is part of an object's data, or becomes so.
func isProperty(s *names.Survey, d names.Declaration) bool {
	member := memberOf(d.Node)
	isAccessor := propertyOf(s.Old)+propertyOf(s.New) != "" && !has(member, "private")
	return member != nil && !has(member, "static") && (d.IsData() || isAccessor)
}
