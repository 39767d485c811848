package pyenv

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
)

// djangoFacts are what one file contributes to the attributes that Django makes.
type djangoFacts struct {
	classes     []*pythonClass
	annotations []string // names given to annotate() or to_attr
	onRequest   []string // names that middleware sets on a request
	userModel   string   // AUTH_USER_MODEL's class
	scope       moduleScope
}

func (f djangoFacts) empty() bool {
	return len(f.classes)+len(f.annotations)+len(f.onRequest) == 0 && f.userModel == ""
}

type pythonClass struct {
	name, app, path string
	// bases are bare names; written has them as the source does, such as models.Model.
	bases, written []string
	// members are in the class's body; assigned are set on self or cls by its methods.
	members, assigned []string
	parameters        []string // of __init__, as written
	fields            []modelField
	// relatedName is Meta.default_related_name.
	relatedName string
	abstract    bool
}

type modelField struct {
	name, kind string // kind is the field's class, such as ForeignKey
	// target is the related class, "self", or userModelSetting.
	target, relatedName        string
	primary, choices, nullable bool
}

const userModelSetting = "AUTH_USER_MODEL"

var (
	assignment    = regexp.MustCompile(`^([\w.]+(?:\s*,\s*[\w.]+)*)\s*(?::[^=]+)?=([^=][\s\S]*)`)
	classLine     = regexp.MustCompile(`^class\s+(\w+)\s*(?:\[[^\]]*\])?\s*(?:\((.*))?`)
	memberLine    = regexp.MustCompile(`^(?:(?:async\s+)?def\s+(\w+)|(\w+)\s*[:=])`)
	fieldLine     = regexp.MustCompile(`^(\w+)\s*(?::[^=]+)?=\s*(?:\w+\.)*(\w*(?:Field|ForeignKey))(?:\[[^(]*\])?\(`)
	keyword       = regexp.MustCompile(`^(\w+)\s*=\s*([^=][\s\S]*)`)
	aggregateCall = regexp.MustCompile(`^(?:\w+\.)*(\w+)\(\s*["'](\w+)["']`)
	prefetchedAs  = regexp.MustCompile(`^to_attr\s*=\s*["'](\w+)`)
	requestWrite  = regexp.MustCompile(`^(?:self\.)?request\.(\w+)\s*(?::[^=]+)?=[^=]|^setattr\(\s*request\s*,\s*["'](\w+)`)
	lastName      = regexp.MustCompile(`(\w+)["']?(?:\(\))?(?:\[.*)?$`)
)

func scanDjango(path, source string) djangoFacts {
	var facts djangoFacts
	var class *pythonClass
	classIndent, bodyIndent := 0, 0
	for s := range statements(source) {
		indent, line := s.indent, s.code
		facts.scanUses(line)
		if class != nil && indent <= classIndent {
			class = nil
		}
		if class == nil {
			facts.scope.scan(s)
		}
		switch {
		case class != nil:
			bodyIndent = cmp.Or(bodyIndent, indent)
			class.scanBody(line, indent == bodyIndent)
		case strings.HasPrefix(line, "class"):
			if header := classLine.FindStringSubmatch(line); header != nil {
				class, classIndent, bodyIndent = &pythonClass{name: header[1], app: appOf(path), path: path}, indent, 0
				for _, base := range arguments(header[2]) {
					if !keyword.MatchString(base) { // not metaclass=…
						written, _, _ := strings.Cut(base, "[")
						class.bases, class.written = append(class.bases, className(base)), append(class.written, written)
					}
				}
				facts.classes = append(facts.classes, class)
			}
		}
	}
	return facts
}

func appOf(path string) string {
	dir := filepath.Dir(path)
	if filepath.Base(dir) == "models" {
		dir = filepath.Dir(dir)
	}
	return strings.ToLower(filepath.Base(dir))
}

// className is the last name in app.Order, "shop.Order" or Base[Order].
func className(expression string) string {
	match := lastName.FindStringSubmatch(expression)
	switch {
	case match == nil:
		return ""
	case match[1] == "get_user_model":
		return userModelSetting
	}
	return match[1]
}

func (f *djangoFacts) scanUses(line string) {
	if strings.Contains(line, "request") {
		if match := requestWrite.FindStringSubmatch(line); match != nil {
			f.onRequest = append(f.onRequest, match[1]+match[2])
		}
	}
	if rest, found := strings.CutPrefix(line, userModelSetting); found && strings.ContainsAny(rest, `"'`) {
		f.userModel = className(rest)
	}
	for _, call := range strings.Split(line, "Prefetch(")[1:] {
		for _, argument := range arguments(call) {
			if match := prefetchedAs.FindStringSubmatch(argument); match != nil {
				f.annotations = append(f.annotations, match[1])
			}
		}
	}
	for rest, found := line, true; found; {
		if _, rest, found = strings.Cut(rest, ".annotate("); !found {
			break
		}
		for _, argument := range arguments(rest) {
			if match := keyword.FindStringSubmatch(argument); match != nil {
				f.annotations = append(f.annotations, match[1])
			} else if match := aggregateCall.FindStringSubmatch(argument); match != nil {
				f.annotations = append(f.annotations, match[2]+"__"+strings.ToLower(match[1]))
			}
		}
	}
}

// scanBody takes a statement of the class itself, or a deeper one such as Meta's.
func (c *pythonClass) scanBody(line string, direct bool) {
	if !direct {
		c.scanInner(line)
		return
	}
	if signature, found := strings.CutPrefix(line, "def __init__("); found {
		c.parameters = append(c.parameters, arguments(signature)...)
	}
	if member := memberLine.FindStringSubmatch(line); member != nil {
		c.members = append(c.members, member[1]+member[2])
	}
	call := fieldLine.FindStringSubmatch(line)
	if call == nil {
		return
	}
	field := modelField{name: call[1], kind: call[2]}
	for i, argument := range arguments(line[len(call[0]):]) {
		named := keyword.FindStringSubmatch(argument)
		switch {
		case named == nil && i == 0:
			field.target = className(argument)
		case named == nil:
		case named[1] == "to":
			field.target = className(named[2])
		case named[1] == "related_name":
			field.relatedName = strings.Trim(named[2], `"'`)
		case named[1] == "primary_key":
			field.primary = named[2] == "True"
		case named[1] == "choices":
			field.choices = true
		case named[1] == "null":
			field.nullable = named[2] == "True"
		}
	}
	c.fields = append(c.fields, field)
}

// scanInner takes a statement of Meta or of a method.
func (c *pythonClass) scanInner(line string) {
	if !strings.Contains(line, "=") {
		return
	}
	match := assignment.FindStringSubmatch(line)
	if match == nil {
		return
	}
	for target := range strings.SplitSeq(match[1], ",") {
		switch owner, name, _ := strings.Cut(strings.TrimSpace(target), "."); owner {
		case "self", "cls":
			c.assigned = append(c.assigned, name)
		case "default_related_name":
			c.relatedName = strings.Trim(match[2], ` "'`)
		case "abstract":
			c.abstract = strings.TrimSpace(match[2]) == "True"
		}
	}
}
