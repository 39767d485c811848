package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"codeintel/index/search"
	"codeintel/internal/facts"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
)

// The index's own limits on a file with a parser, and without one.
const maxParsedBytes, maxPlainBytes = 1 << 20, 256 << 10

// clone is a repository's index at one commit. Its files are read from git's objects, and none is checked out.
type clone struct {
	dir, cache string
	parsers    *syntax.Pool
	builder    search.Builder
	history    string  // a line for each commit: its parents and its subject
	files      []*file // by path
}

type file struct {
	path, object string
	content      []byte
	searchable   *search.File
	// words counts each word, for BM25.
	words  map[string]int
	length int
}

func (c *clone) git(input string, args ...string) (string, error) {
	command := exec.CommandContext(context.Background(), "git", append([]string{"-C", c.dir}, args...)...)
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s in %s: %w", args[0], c.dir, err)
	}
	return string(output), nil
}

var errNoBase = errors.New("no commit was found to which its patch applies")

// baseOf finds the commit before a report's fix: that onto which its pull request was merged, else
// the one from which it branched, else the last at which the patch applies.
func (c *clone) baseOf(r report) (commit string, err error) {
	if c.history == "" {
		c.history, err = c.git("", "log", "--format=%P|%s")
		if err != nil {
			return "", err
		}
	}
	merged := regexp.MustCompile(`pull request #` + r.number + `\b|\(#` + r.number + `\)`)
	for line := range strings.Lines(c.history) {
		if !strings.Contains(line, "#"+r.number) || !merged.MatchString(line) {
			continue
		}
		parents, _, _ := strings.Cut(line, "|")
		fork, _ := c.git("", append([]string{"merge-base"}, strings.Fields(parents)...)...) // a squash has none
		for _, candidate := range append(strings.Fields(parents)[:1], strings.Fields(fork)...) {
			if c.applies(r, candidate) {
				return candidate, nil
			}
		}
	}
	changes, err := c.git("", "log", "--first-parent", "--format=%H^", "--", r.fixedFile())
	for candidate := range strings.FieldsSeq(changes) {
		if c.applies(r, candidate) {
			return candidate, nil
		}
	}
	return "", errors.Join(errNoBase, err)
}

// applies reports whether the fixed file has, at a commit, the old text of each of the patch's hunks.
func (c *clone) applies(r report, commit string) bool {
	content, err := c.git("", "show", commit+":"+r.fixedFile())
	dense := func(text string) string { return strings.Join(strings.Fields(text), "") } // patches lose blanks
	content = dense(content)
	for _, hunk := range strings.Split(r.patch, "\n@@")[1:] {
		old := ""
		for _, line := range strings.Split(hunk, "\n")[1:] {
			if strings.HasPrefix(line, " ") || strings.HasPrefix(line, "-") {
				old += line[1:] + "\n"
			}
		}
		if !strings.Contains(content, dense(old)) {
			return false
		}
	}
	return err == nil
}

// moveTo makes the index that of a commit. Only contents that are new are read.
func (c *clone) moveTo(commit string) error {
	tree, err := c.git("", "ls-tree", "-r", "-z", commit)
	if err != nil {
		return err
	}
	var files, unread []*file
	var objects strings.Builder
	for entry := range strings.SplitSeq(strings.TrimSuffix(tree, "\x00"), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about)
		if !strings.HasPrefix(fields[0], "100") || project.ClassOf(name) == project.Generated {
			continue
		}
		f := c.find(name)
		if f == nil || f.object != fields[2] {
			f = &file{path: name, object: fields[2]}
			unread = append(unread, f)
			objects.WriteString(f.object + "\n")
		}
		files = append(files, f)
	}
	contents, err := c.git(objects.String(), "cat-file", "--batch")
	if err != nil {
		return err
	}
	for _, f := range unread {
		header, rest, _ := strings.Cut(contents, "\n")
		size, missing := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:])
		contents = rest
		if missing == nil {
			c.index(f, []byte(rest[:size]))
			contents = rest[size+1:]
		}
	}
	c.files = slices.DeleteFunc(files, func(f *file) bool { return f.searchable == nil })
	slices.SortFunc(c.files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	return nil
}

func (c *clone) index(f *file, content []byte) {
	hasParser := syntax.LanguageOf(f.path) != ""
	if len(content) > maxParsedBytes || !hasParser && len(content) > maxPlainBytes || bytes.IndexByte(content, 0) >= 0 {
		return
	}
	kept := filepath.Join(c.cache, fmt.Sprint(search.Version, "-", f.object, path.Ext(f.path)))
	document, err := os.ReadFile(kept)
	if c.cache == "" || err != nil {
		var parsed *facts.File
		if hasParser {
			parsed, _ = c.parsers.Parse(context.Background(), f.path, content) // else it is cut by lines
		}
		document = c.builder.Build(content, parsed)
		if c.cache != "" && os.WriteFile(kept+".new", document, 0o600) == nil {
			_ = os.Rename(kept+".new", kept) // it is only a cache
		}
	}
	f.content, f.searchable = content, c.builder.File(f.path, document, nil)
	if hasParser && search.RoleOf(f.path) == search.Source {
		f.words, f.length = countWords(string(content))
	}
}

func (c *clone) find(name string) *file {
	at, found := slices.BinarySearchFunc(c.files, name, func(f *file, name string) int {
		return strings.Compare(f.path, name)
	})
	if !found {
		return nil
	}
	return c.files[at]
}

func (c *clone) read(name string) []byte { return c.find(name).content }
