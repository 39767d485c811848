// Package unidiff reads unified diffs and finds where their hunks belong. It forgives what leaves the
// meaning plain: wrong counts and line numbers, other line endings, prose and fences around the diff.
// It never guesses between two places, and never drops a changed line. It reads no file.
//
// The libraries for this format go by the counts, which models seldom get right.
package unidiff

import (
	"strconv"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// File is what a diff does to one file.
type File struct {
	// Old and New are as the diff spells them, with any prefix such as a/. One is empty if the file comes or goes.
	Old, New string
	// Renames and Copies: the diff says so outright. Bare: its names are known to have no prefix.
	Renames, Copies, Bare bool
	// Mode is a new file mode, in octal.
	Mode  string
	Hunks []Hunk

	git, named bool // it began with "diff --git"; it has had its --- and +++ lines
	dated      bool // the side that is not there has a name, and the date 0
}

type parser struct {
	lines []string // without "\n"
	at    int
	files []*File
	// inProse: we are before the diff, after a fence, or in a commit's message.
	inProse bool
	// envelope: the files are named by lines such as "*** Update File:".
	envelope bool
}

var (
	commitStart  = lazy.MustCompile(`^(From|commit) [0-9a-f]{40}`)
	envelopeLine = lazy.MustCompile(`^\*\*\* (Add File|Update File|Delete File|Move to): *(.+)`)
	timestamp    = lazy.MustCompile(`(\t.*| +\d{4}-\d\d-\d\d \d\d:\d\d.*)$`)
	epoch        = lazy.MustCompile(`[\t ](1970-01-01 \d\d:\d\d:00|1969-12-31 \d\d:\d\d:00)(\.0+)? [-+]\d{4}$`)
	colour       = lazy.MustCompile("\x1b\\[[0-9;]*m")
)

// Parse reads a diff of any number of files.
func Parse(diff string) ([]*File, error) {
	diff = strings.TrimPrefix(diff, text.BOM)
	if strings.HasPrefix(diff, "\x1b[") {
		diff = colour.ReplaceAllString(diff, "")
	}
	if strings.Count(diff, "\r\n") == strings.Count(diff, "\n") { // the diff itself was saved so
		diff = strings.ReplaceAll(diff, "\r\n", "\n")
	}
	p := &parser{lines: strings.Split(strings.TrimSuffix(diff, "\n"), "\n"), inProse: true}
	for p.at < len(p.lines) {
		if err := p.step(); err != nil {
			return nil, err
		}
	}
	if len(p.files) == 0 {
		return nil, model.Problemf(model.InvalidArgument,
			"the text is not a unified diff; start each file with the lines `--- a/PATH` and `+++ b/PATH`, "+
				"and each hunk with `@@`")
	}
	return p.files, nil
}

// line is empty past the end.
func (p *parser) line(i int) string {
	if i >= len(p.lines) {
		return ""
	}
	return strings.TrimSuffix(p.lines[i], "\r")
}

func (p *parser) refuse(why string) error {
	return model.Problemf(model.InvalidArgument, "line %d of the diff %s", p.at+1, why)
}

func (p *parser) current() *File {
	if len(p.files) == 0 {
		return nil
	}
	return p.files[len(p.files)-1]
}

func (p *parser) open(file *File) {
	p.files, p.inProse = append(p.files, file), false
}

func (p *parser) namesFileAt(i int) bool {
	return strings.HasPrefix(p.line(i), "--- ") && strings.HasPrefix(p.line(i+1), "+++ ")
}

// step reads one header line, or one hunk.
func (p *parser) step() error {
	line, file := p.line(p.at), p.current()
	switch {
	case strings.HasPrefix(line, "@@@"), strings.HasPrefix(line, "diff --cc "):
		return p.refuse("belongs to the combined diff of a merge; give a diff against one parent")
	case strings.HasPrefix(line, "@@") && file == nil:
		return p.refuse("starts a hunk of no file; put `--- a/PATH` and `+++ b/PATH` before it")
	case strings.HasPrefix(line, "@@"):
		p.at++
		p.readHunk(line)
		return nil
	case line == "GIT binary patch", strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ"):
		return p.refuse("changes a binary file, which cannot be previewed; leave that file out, or use git apply")
	case strings.HasPrefix(line, "Only in ") && strings.Contains(line, ": "):
		return p.refuse("names a file without its content; make the diff with diff -ruN")
	case strings.HasPrefix(line, "diff --git "):
		from, to := splitNames(strings.TrimPrefix(line, "diff --git "))
		p.open(&File{Old: from, New: to, git: true})
	case p.namesFileAt(p.at):
		p.readNames()
	case envelopeLine.MatchString(line):
		p.readEnvelope(envelopeLine.FindStringSubmatch(line))
	case isFence(line), commitStart.MatchString(line), line == "-- ", line == "*** End Patch":
		p.inProse = true
	case p.inProse:
	case file.git && !file.named && len(file.Hunks) == 0 && file.readExtended(line):
	case len(file.Hunks) == 0 && line != "" && strings.Contains("+- ", line[:1]):
		p.readHunk("@@")
		return nil
	case isChange(line):
		return p.refuse("changes something outside any hunk; start each line of context with a space")
	}
	p.at++
	return nil
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

func isChange(line string) bool { return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") }

func (p *parser) readNames() {
	from, to := headerName(p.line(p.at)), headerName(p.line(p.at+1))
	dated := epoch.MatchString(p.line(p.at)) || epoch.MatchString(p.line(p.at+1))
	dated = dated && !strings.Contains(p.line(p.at)+p.line(p.at+1), "/dev/null")
	p.at++
	file := p.current()
	continues := file != nil && file.git && !file.named && len(file.Hunks) == 0 &&
		(file.Bare && strings.HasSuffix(to, file.New) || from == file.Old || to == file.New)
	switch {
	case !continues:
		p.open(&File{Old: from, New: to, named: true, dated: dated})
	case file.Bare:
		file.named = true
	default:
		file.Old, file.New, file.named = from, to, true
	}
}

func (p *parser) readEnvelope(groups []string) {
	p.envelope = true
	name := strings.TrimSpace(groups[2])
	switch groups[1] {
	case "Add File":
		p.open(&File{New: name, Bare: true})
	case "Delete File":
		p.open(&File{Old: name, Bare: true})
	case "Move to":
		if file := p.current(); file != nil {
			file.New, file.Renames = name, true
		}
	default:
		p.open(&File{Old: name, New: name, Bare: true})
	}
}

var extendedHeader = lazy.MustCompile(
	`^(new file mode|deleted file mode|new mode|(?:rename|copy) (?:from|to)|index \S+) (.+)`)

// readExtended takes in one of git's own header lines, and reports whether it is one.
func (f *File) readExtended(line string) bool {
	groups := extendedHeader.FindStringSubmatch(line)
	if groups == nil {
		return false
	}
	switch key, value := groups[1], unquote(groups[2]); key {
	case "new file mode":
		f.Old = ""
		if value != "100644" {
			f.Mode = value
		}
	case "new mode":
		f.Mode = value
	case "rename from", "copy from":
		f.Old, f.Bare = value, true
	case "rename to", "copy to":
		f.New, f.Renames, f.Copies = value, key == "rename to", key == "copy to"
	default:
		if key == "deleted file mode" {
			f.New = ""
		}
		if !strings.HasPrefix(value, "100") {
			f.Mode = value
		}
	}
	return true
}

// headerName is empty for the side of a file that is not there.
func headerName(line string) string {
	name := unquote(strings.TrimSpace(timestamp.ReplaceAllString(line[len("--- "):], "")))
	if strings.HasSuffix("/"+name, "/dev/null") || epoch.MatchString(line) {
		return ""
	}
	return name
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// splitNames parts two names that may hold spaces. Where they differ, later lines spell them again.
func splitNames(both string) (from, to string) {
	middle := len(both) / 2
	if len(both)%2 == 0 || both[middle] != ' ' {
		from, to, _ = strings.Cut(both, " ")
		return unquote(from), unquote(to)
	}
	return unquote(both[:middle]), unquote(both[middle+1:])
}
