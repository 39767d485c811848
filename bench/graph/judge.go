package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"codeintel/core/session"
	"codeintel/index/graph"
	"codeintel/internal/model"
	"codeintel/lsp"
)

var inImport = regexp.MustCompile(`(^|\n)import\s[\w\s,{*$]*$`)

// serverCall is one call in the hierarchy. To has no path if it leaves the project.
type serverCall struct {
	At   uint32
	Line int
	To   graph.Site
}

// judge asks the language server, once for each question.
type judge struct {
	w           *session.Workspace
	file        string
	Calls       map[string][]serverCall
	Definitions map[string][]graph.Site
}

func loadJudge(w *session.Workspace, folder string) *judge {
	j := &judge{w: w, Calls: map[string][]serverCall{}, Definitions: map[string][]graph.Site{}}
	if folder != "" {
		j.file = filepath.Join(folder, filepath.Base(w.Root.String())+".json")
		if data, err := os.ReadFile(j.file); err == nil {
			_ = json.Unmarshal(data, j) // what cannot be read is asked again
		}
	}
	return j
}

func (j *judge) save() {
	if data, err := json.Marshal(j); err == nil && j.file != "" {
		if err := os.WriteFile(j.file, data, 0o600); err != nil {
			log.Print(err)
		}
	}
}

func (j *judge) ask(
	ctx context.Context,
	path string,
	work func(context.Context, *lsp.Session, lsp.Document) error,
) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	_, err := j.w.Servers.Ask(
		ctx,
		filepath.Join(j.w.Root.String(), path),
		lsp.CallHierarchy,
		func(s *lsp.Session, doc lsp.Document) error {
			return work(ctx, s, doc)
		},
	)
	if err != nil {
		log.Print(path, ": ", err)
	}
	return err
}

func (j *judge) site(s *lsp.Session, l model.Location) graph.Site {
	if content, err := s.Text(l.Path); err == nil && j.w.Root.Owns(l.Path) {
		if offset, err := content.Offset(l.Start()); err == nil {
			return graph.Site{Path: j.w.Root.Rel(l.Path), At: uint32(offset)}
		}
	}
	return graph.Site{}
}

// calls lists the outgoing calls of every function in the server's outline of a file.
func (j *judge) calls(ctx context.Context, path string) (found []serverCall, err error) {
	if known, ok := j.Calls[path]; ok {
		return known, nil
	}
	err = j.ask(ctx, path, func(ctx context.Context, s *lsp.Session, doc lsp.Document) error {
		symbols, err := s.Outline(ctx, doc)
		for ; len(symbols) > 0 && err == nil; symbols = symbols[1:] {
			symbol := symbols[0]
			symbols = append(symbols, symbol.Children...)
			at, _ := doc.Text.Offset(symbol.Start())
			if symbol.Kind != "function" && symbol.Kind != "method" && symbol.Kind != "constructor" &&
				(symbol.Kind != "constant" || symbol.Within != "") {
				continue
			}
			var calls []lsp.Call
			if calls, err = s.Calls(
				ctx,
				lsp.Callees,
				doc,
				at,
			); model.Is(err, model.NotFound) ||
				strings.Contains(fmt.Sprint(err), "is not a function") {
				err = nil
			}
			for _, c := range calls {
				for _, site := range c.Sites {
					if end, bad := doc.Text.Offset(
						site.End(),
					); bad == nil && site.Path == doc.Path &&
						symbol.Extent.Contains(site.Start()) {
						found = append(
							found,
							serverCall{nameStart(doc.Text.String(), int(end)), site.EndLine, j.site(s, c.Other.Location)},
						)
					}
				}
			}
		}
		return err
	})
	if err == nil {
		j.Calls[path] = found
	}
	return found, err
}

// nameStart finds the start of the name that ends at an offset.
func nameStart(source string, end int) uint32 {
	for ; end > 0; end-- {
		if b := source[end-1]; b != '_' && b != '$' && b != '#' && b < 0x80 && (b < '0' || b > '9') &&
			(b|0x20 < 'a' || b|0x20 > 'z') {
			break
		}
	}
	return uint32(end)
}

func (j *judge) definitions(ctx context.Context, at graph.Site) (sites []graph.Site, err error) {
	key := fmt.Sprint(at.Path, " ", at.At)
	if known, ok := j.Definitions[key]; ok {
		return known, nil
	}
	err = j.ask(ctx, at.Path, func(ctx context.Context, s *lsp.Session, doc lsp.Document) error {
		found, err := s.Locations(ctx, lsp.Definition, doc, model.Offset(at.At))
		for _, l := range found {
			// A server that cannot resolve an import, say for want of installed packages, points to the import.
			if site := j.site(s, l); site.Path != at.Path || !inImport.MatchString(doc.Text.String()[:site.At]) {
				sites = append(sites, site)
			}
		}
		return err
	})
	if err == nil {
		j.Definitions[key] = sites
	}
	return sites, err
}
