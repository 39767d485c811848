package gitdir

import (
	"slices"
	"strings"

	"codeintel/internal/text"
)

// Setting is one line of git's settings. Its key is section.name or section.subsection.name,
// in lower case but for the subsection.
type Setting struct{ Key, Value string }

// Config is settings in the order in which git reads them. Later ones win.
type Config []Setting

// Lookup returns the value in force.
func (c Config) Lookup(key string) (value string, found bool) {
	for _, setting := range slices.Backward(c) {
		if setting.Key == key {
			return setting.Value, true
		}
	}
	return "", false
}

// Get returns the value in force, or "".
func (c Config) Get(key string) string {
	value, _ := c.Lookup(key)
	return value
}

// Subsection returns the middle of the key, if that has this section and name.
func (s Setting) Subsection(section, name string) (string, bool) {
	rest, inSection := strings.CutPrefix(s.Key, section+".")
	subsection, named := strings.CutSuffix(rest, "."+name)
	return subsection, inSection && named
}

// ReadConfig reads one file, without what it includes. One that cannot be read sets nothing.
func ReadConfig(file string) Config {
	content, _ := text.ReadBytes(file, text.MaxFileBytes)
	return ParseConfig(string(content))
}

// ParseConfig reads the syntax that git-config(1) describes, which is that of .gitmodules too.
func ParseConfig(content string) Config {
	rest := strings.ReplaceAll(strings.TrimPrefix(content, text.BOM), "\r\n", "\n")
	var config Config
	section := ""
	for {
		rest = strings.TrimLeft(rest, " \t\r\n")
		switch {
		case rest == "":
			return config
		case rest[0] == '#' || rest[0] == ';':
			_, rest, _ = strings.Cut(rest, "\n")
		case rest[0] == '[':
			section, rest = cutSection(rest[1:])
		default:
			var name string
			name, rest = cutName(rest, "= \t\n#;")
			setting := Setting{Key: section + "." + name, Value: "true"} // a bare name
			if strings.HasPrefix(rest, "=") {
				setting.Value, rest = cutValue(rest[1:])
			}
			config = append(config, setting)
		}
	}
}

// cutName takes a name up to one of ends, and the blanks after it.
func cutName(s, ends string) (name, rest string) {
	end := strings.IndexAny(s, ends)
	if end < 0 {
		end = len(s)
	}
	return strings.ToLower(s[:end]), strings.TrimLeft(s[end:], " \t")
}

// cutSection reads what follows a [.
func cutSection(s string) (section, rest string) {
	section, rest = cutName(s, "] \t\n")
	if strings.HasPrefix(rest, `"`) {
		var subsection []byte
		for rest = rest[1:]; rest != "" && rest[0] != '"'; rest = rest[1:] {
			if rest[0] == '\\' && len(rest) > 1 {
				rest = rest[1:]
			}
			subsection = append(subsection, rest[0])
		}
		section += "." + string(subsection)
	}
	_, rest, _ = strings.Cut(rest, "]")
	return section, rest
}

var valueEscapes = map[byte]string{'n': "\n", 't': "\t", 'b': "\b", '"': `"`, '\\': `\`, '\n': ""}

// cutValue reads what follows a =, up to a comment or the end of the line.
func cutValue(s string) (value, rest string) {
	var read []byte
	length, quoted := 0, false // length leaves out the blanks at the end
	for rest = strings.TrimLeft(s, " \t"); rest != "" && rest[0] != '\n'; rest = rest[1:] {
		c := rest[0]
		switch {
		case !quoted && (c == '#' || c == ';'):
			return string(read[:length]), rest
		case !quoted && (c == ' ' || c == '\t'):
			read = append(read, c)
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\' && len(rest) > 1:
			rest = rest[1:]
			read = append(read, valueEscapes[rest[0]]...)
		default:
			read = append(read, c)
		}
		length = len(read)
	}
	return string(read[:length]), rest
}
