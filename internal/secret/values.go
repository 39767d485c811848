package secret

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/text"
)

// Value is a secret, with the name under which it was found.
type Value struct{ Name, Text string }

const (
	// Shorter values would mask ordinary text. One whose name does not suggest a secret needs more.
	shortestNamed, shortestUnnamed = 4, 8
	// shortestNumber keeps counts and durations, such as MAX_TOKENS, from being masked.
	shortestNumber = 6
	// longestKey is several times the text of any private key.
	longestKey = 16 << 10
	// pgpassFields are host, port, database, user and password.
	pgpassFields = 5
)

var (
	wordBreak  = lazy.MustCompile(`([a-z])([A-Z])`)
	secretName = lazy.MustCompile(`SECRET|TOKENS?([^A-Z]|$)|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|AUTHORIZATION|` +
		`(API|ACCESS|PRIVATE|AUTH)KEY|CONN(ECTION)?_?STR|WEBHOOK|[^A-Z]PWD([^A-Z]|$)|` +
		`(^|[^A-Z])(KEYS?|PASS|PW|PAT|PIN|AUTH|JWT|BEARER|COOKIE|SALT|PEPPER|DSN)([^A-Z]|$)`)
	// These say where a secret is, or how it is used.
	aboutSecret = lazy.MustCompile(`_(FILE|PATH|DIR|SOCK|HEADER|TYPE|METHOD|PREFIX|PROVIDER)$|^GIT_CONFIG_KEY_`)
	// Words that stand in for a secret, or name a mode. Masking them would garble what a program prints.
	commonWords = strings.Fields(`true false none null test testing debug local localhost 127.0.0.1 development
		production staging default enabled disabled required optional secret password token admin root user postgres
		postgresql mysql redis example changeme dummy fake`)
	passwordInURL = lazy.MustCompile(`://(?:[^/\s:@]*:([^/\s]+)|([^/\s:@]{16,}))@`)
)

func suggestsSecret(name string) bool {
	name = strings.ToUpper(wordBreak.ReplaceAllString(name, "${1}_$2"))
	return secretName.MatchString(name) && !aboutSecret.MatchString(name)
}

func isCommonplace(value string, shortest int) bool {
	_, notNumber := strconv.ParseFloat(value, 64)
	return len(value) < shortest || notNumber == nil && len(value) < shortestNumber ||
		slices.Contains(commonWords, strings.ToLower(value))
}

// OfVariable lists the secrets in a variable: its value if its name suggests one, and the password of any URL.
func OfVariable(name, value string) []Value { return valuesOf(name, value, false) }

func valuesOf(name, value string, anyName bool) (found []Value) {
	add := func(candidate string, shortest int) {
		if !isCommonplace(candidate, shortest) {
			found = append(found, Value{name, candidate})
		}
	}
	switch {
	case suggestsSecret(name):
		add(value, shortestNamed)
		if scheme, token, _ := strings.Cut(value, " "); scheme == "Bearer" || scheme == "Basic" {
			add(token, shortestNamed)
		}
	case anyName:
		add(value, shortestUnnamed)
	}
	for _, match := range quotedPair.FindAllStringSubmatch(value, -1) { // the value may itself be settings, as JSON
		found = append(found, valuesOfPair(match)...)
	}
	for _, match := range passwordInURL.FindAllStringSubmatch(value, -1) {
		password := match[1] + match[2]
		add(password, shortestNamed)
		if decoded, err := url.PathUnescape(password); err == nil && decoded != password {
			add(decoded, shortestNamed)
		}
	}
	return found
}

var (
	// assignment is a name and its value: quoted, perhaps over several lines, or else the rest of the line.
	assignment = lazy.MustCompile(`(?m)(?:^[ \t]*(?:export[ \t]+|-[ \t]+|//\S+:)?|[{,][ \t]*)["']?([\w.-]+)["']?` +
		`[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\(?s:.))*)"|'([^']*)'|` + "`([^`]*)`" + `|([^\s{\[].*))`)
	// quotedPair is a name and a quoted value anywhere in a line.
	quotedPair = lazy.MustCompile(`([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')`)
	// These give a name and a value: an element of XML, a constant of PHP, and a line of .netrc.
	otherPairs = lazy.MustCompile(`<(\w+)>([^<]+)</|\(\s*['"](\w+)['"]\s*,\s*'([^']*)'|\b(password)\s+(\S+)`)
	// blockStart is a name whose value is on the deeper lines after it, as in YAML.
	blockStart      = lazy.MustCompile(`^(\s*)(?:- )?([\w.-]+):\s*[|>][+-]?\s*$`)
	trailingComment = lazy.MustCompile(`\s+#.*`)
	escapes         = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`, `\\`, `\`, `\$`, "$")
	lineEndings     = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func valuesOfPair(match []string) []Value {
	value := match[2] + match[3]
	return append(OfVariable(match[1], value), OfVariable(match[1], escapes.Replace(value))...)
}

// ValuesIn lists the secrets in the file of a root-relative path, as the usual loaders would read them: every
// value of a dotenv file or of data named for its secrets, and in other settings those that OfVariable would take.
func ValuesIn(name, content string) []Value {
	kind, base := KindOf(name), path.Base(name)
	content = lineEndings.Replace(strings.TrimPrefix(content, text.BOM))
	switch kind {
	case None:
		return nil
	case Opaque:
		return opaqueValues(base, content)
	}
	anyName := kind == Dotenv || strings.HasPrefix(strings.TrimPrefix(strings.ToLower(base), "."), "secret")
	return slices.Concat(assignedValues(content, anyName), blockValues(content, anyName), pairedValues(content))
}

// opaqueValues takes a file for one secret, as a program that reads it whole does, and each password in it.
func opaqueValues(name, content string) (found []Value) {
	content = strings.TrimSpace(content)
	isPublic := strings.Contains(content, "-----BEGIN") && !strings.Contains(content, "PRIVATE KEY")
	if isPublic || len(content) > longestKey {
		return nil
	}
	found = append(valuesOf(name, content, true), pairedValues(content)...)
	for line := range strings.Lines(content) {
		if fields := strings.SplitN(strings.TrimSpace(line), ":", pgpassFields); len(fields) == pgpassFields {
			found = append(found, OfVariable("PASSWORD", fields[pgpassFields-1])...)
		}
	}
	return found
}

func pairedValues(content string) (found []Value) {
	for _, match := range otherPairs.FindAllStringSubmatch(content, -1) {
		found = append(found, OfVariable(match[1]+match[3]+match[5], match[2]+match[4]+match[6])...)
	}
	return found
}

func blockValues(content string, anyName bool) (found []Value) {
	var name, indent string
	for line := range strings.Lines(content) {
		if name != "" && (strings.HasPrefix(line, indent+" ") || line == "\n") {
			found = append(found, valuesOf(name, strings.TrimSpace(line), anyName)...)
			continue
		}
		name = ""
		if match := blockStart.FindStringSubmatch(line); match != nil {
			indent, name = match[1], match[2]
		}
	}
	return found
}

func assignedValues(content string, anyName bool) (found []Value) {
	for _, match := range assignment.FindAllStringSubmatch(content, -1) {
		name, escaped, bare := match[1], match[2], strings.TrimSpace(match[5])
		// Loaders differ on escapes, and on whether a comment needs a space before it.
		beforeHash, _, _ := strings.Cut(bare, "#")
		readings := []string{
			escaped, escapes.Replace(escaped), match[3], match[4],
			bare, trailingComment.ReplaceAllString(bare, ""), strings.TrimSpace(beforeHash),
		}
		for _, value := range slices.Compact(readings) {
			found = append(found, valuesOf(name, value, anyName)...)
		}
	}
	return found
}
