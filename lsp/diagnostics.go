package lsp

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// The values of the quirk "verdict".
const verdictPull, verdictPush, verdictTSServer, verdictTSGo = "pull", "push", "tsserver", "tsgo"

// Verdict is one server's word on one document.
type Verdict struct {
	Status      model.Status
	Reason      string
	Method      string
	Diagnostics []model.Diagnostic
	// Stray: the file belongs to no configured project, so default settings applied.
	Stray bool
	// Trouble is what the server says it could not load, or what it may have read in an older state.
	Trouble string
	// Tried holds the texts that stood in for the disk's, by path; nil is a file that
	// was gone. Whoever laid them over the project fills it in.
	Tried map[string]*text.Text
}

func (v *Verdict) addTrouble(trouble string) {
	if v.Trouble != "" && trouble != "" {
		v.Trouble += "; "
	}
	v.Trouble += trouble
}

type wireDiagnostic struct {
	Range    wireRange `json:"range"`
	Severity int       `json:"severity"`
	Code     looseText `json:"code"`
	Source   string    `json:"source"`
	Message  looseText `json:"message"`
}

// Diagnose returns the server's word on a document, keeping the session while it waits.
func (s *Session) Diagnose(ctx context.Context, doc Document) (Verdict, error) {
	for {
		verdict, wait, err := s.beginDiagnosis(ctx, doc)
		if wait != nil {
			verdict, err = wait(ctx)
		}
		if err != nil {
			return Verdict{}, err
		}
		if verdict != nil {
			verdict.addTrouble(s.unfollowed)
			return *verdict, nil
		}
	}
}

// beginDiagnosis asks a server that can be asked. For one that pushes or is
// loading, it returns a wait that does not need the session.
func (s *Session) beginDiagnosis(ctx context.Context, doc Document) (*Verdict, verdictWait, error) {
	verdict, wait, err := s.askForVerdict(ctx, doc)
	if err == nil && verdict != nil && s.launch.Quirks.AlsoReads == readsGo && s.launch.LanguageID(doc.Path) == "go" {
		err = s.addBrokenImports(ctx, doc, verdict)
	}
	if err == nil && verdict != nil && len(verdict.Diagnostics) == 0 {
		err = s.tryCanary(ctx, doc)
	}
	return verdict, wait, err
}

func (s *Session) askForVerdict(ctx context.Context, doc Document) (*Verdict, verdictWait, error) {
	method := s.launch.Quirks.Verdict
	switch {
	case method == verdictTSServer:
		verdict, err := s.askTSServer(ctx, doc)
		return verdict, nil, err
	case method == verdictTSGo:
		verdict, err := s.askTSGo(ctx, doc)
		return verdict, nil, err
	case provoked[method] != nil:
		verdict, err := s.vet(provoked[method](s, ctx, doc))
		return verdict, nil, err
	case method == verdictPull, method != verdictPush && s.supports(pullDiagnostics):
		if !s.holdsPulls() {
			return s.pullWhenIdle(ctx, doc)
		}
		verdict, err := s.vet(s.pull(ctx, doc))
		return verdict, nil, err
	}
	// A batch from before something else changed is about another project. A new
	// version gets a new one.
	open := s.docs.open[doc.Path]
	if open.epoch != s.docs.epoch || s.mayHaveSkipped(doc.Path) {
		s.change(open, open.Text)
	}
	in, sent := s.instance, open.Document
	return nil, func(ctx context.Context) (*Verdict, error) { return in.awaitPush(ctx, sent) }, nil
}

// diagnostics keeps even a finding whose range is odd: to drop it could pass for clean.
func (in *instance) diagnostics(doc Document, items []wireDiagnostic) []model.Diagnostic {
	found := make([]model.Diagnostic, len(items))
	for i, item := range items {
		start, end, _ := span(doc.Text, item.Range, in.dialect)
		severity := model.Error
		if item.Severity >= 1 && item.Severity <= len(model.Severities) {
			severity = model.Severities[item.Severity-1]
		}
		found[i] = model.Diagnostic{
			Location: doc.Text.Location(doc.Path, start, end), Severity: severity, Code: string(item.Code),
			Message: strings.ReplaceAll(string(item.Message), "\u00a0", " "),
			Source:  cmp.Or(item.Source, in.launch.Name),
		}
	}
	return found
}

// Check returns the server's word on a file as it is on disk, with the document
// and the generation that it is about. The server is free for other work while
// a push, or the end of its loading, is awaited. One that stays silent is replaced once.
func (s *Server) Check(
	ctx context.Context, launch *Launch, class Class, path string,
) (Verdict, Document, int, error) {
	defer s.use()()
	isReplaced := false
	for {
		var verdict *Verdict
		var wait verdictWait
		var doc Document
		var generation int
		var unfollowed string
		err := s.Do(ctx, launch, class, func(session *Session) (err error) {
			doc, err = session.Open(path)
			if err != nil {
				return err
			}
			verdict, wait, err = session.beginDiagnosis(ctx, doc)
			doc = session.docs.open[path].Document
			generation, unfollowed = session.generation, session.unfollowed
			return err
		})
		if err == nil && wait != nil {
			verdict, err = wait(ctx)
		}
		if errors.As(err, &silenceError{}) && !isReplaced {
			isReplaced = true
			continue
		}
		if err != nil {
			return Verdict{}, doc, generation, err
		}
		if verdict != nil {
			verdict.addTrouble(unfollowed)
			return *verdict, doc, generation, nil
		}
	}
}
