// Command fallout makes seeded breaking changes to a project's signatures and exports,
// and compares the feedback on each with a whole-project run of its checker. It edits
// the project and restores it, so give it a copy.
//
//	go run ./bench/fallout -changes 30 DIR pyright
//	go run ./bench/fallout -changes 30 DIR tsc --noEmit --pretty false
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/feedback"
	"codeintel/core/session"
	"codeintel/internal/model"
	_ "codeintel/lang/all" // the languages register themselves
)

var (
	count = flag.Int("changes", 30, "how many breaking changes to make")
	seed  = flag.Uint64("seed", 1, "picks the changes")
	// An error as pyright prints it, or as tsc does.
	errorLine = regexp.MustCompile(
		`(?m)^\s*(?:(\S.*?):(\d+):(\d+) - error|(\S.*?)\((\d+),(\d+)\): error TS\d+): (.*)`)
	// Each break stays on its line, so that an old error keeps its place.
	breaks = []struct {
		pattern     *regexp.Regexp
		replacement string
	}{
		{regexp.MustCompile(`(?m)^(def [a-z_]\w*\()(\w)`), "${1}planted: int, $2"},
		{regexp.MustCompile(`(?m)^(    def (?:[a-z]\w*|__init__)\(self)([,)])`), "$1, planted: int$2"},
		{regexp.MustCompile(`(?m)^((?:class|def) \w+)(\W)`), "${1}Gone$2"},
		{
			regexp.MustCompile(`(?m)^(export function \w+\(|    (?:public )?(?:constructor|[a-z]\w{5,})\()` +
				`(\w+: |\): )`),
			"${1}planted: symbol, $2",
		},
		{regexp.MustCompile(`(?m)^export ((?:const|function|class|interface|type|enum) )`), "$1"},
	}
)

type change struct{ path, before, after string }

// tally counts the errors under each key.
type tally = map[string]int

func main() {
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("usage: fallout [flags] DIR CHECKER [ARGUMENT…]")
	}
	if err := run(flag.Arg(0), flag.Args()[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(dir string, checker []string) error {
	ctx := context.Background()
	host, err := session.NewHost(os.Environ())
	if err != nil {
		return err
	}
	defer host.Close()
	open := func() (*session.Context, error) {
		return host.Open(session.Spec{Root: dir, Consent: []access.Kind{access.Semantic}, MayInstall: true})
	}
	keeper, err := open() // holds the index and the servers between changes
	if err != nil {
		return err
	}
	w, err := keeper.Workspace(ctx)
	if err != nil {
		return err
	}
	if _, err := w.View.Sync(ctx); err != nil {
		return err
	}
	total := score{old: errorsOf(dir, checker)}
	for _, c := range plan(w.Servers.Sources(w.Root.String()).Items) {
		if total.made == *count {
			break
		}
		// A new context knows no file's earlier findings, and must work them out.
		agent, err := open()
		if err != nil {
			return err
		}
		truth, told, err := try(ctx, agent, c, checker)
		if err != nil {
			return err
		}
		// A server ends with the last context that used it.
		hover := map[string]any{"action": "hover", "path": c.path, "line": 1, "column": 1}
		core.Call(ctx, keeper, "code_inspect", core.Encode(hover))
		agent.Close()
		total.add(c, truth, told)
	}
	share := 100 * float64(total.named) / float64(max(total.expected, 1))
	fmt.Printf("%d breaking changes; %d old errors; ", total.made, len(total.old))
	fmt.Printf("the checker found %d new; ", total.expected)
	fmt.Printf("feedback named %d (%.1f%%), and %d that are not new\n", total.named, share, total.wrong)
	return nil
}

// score compares feedback with the checker, over all the changes.
type score struct {
	old tally
	// made counts the changes that broke something, and expected the errors that they brought.
	made, expected int
	// named counts those errors that feedback told, and wrong the others that it told.
	named, wrong int
}

func (s *score) add(c change, truth, told tally) {
	fresh := 0
	for place, count := range truth {
		added := max(count-s.old[place], 0)
		fresh += added
		s.named += min(added, told[place])
		if told[place] < added {
			fmt.Println("  missed", place, "after a change to", c.path)
		}
	}
	for place, count := range told {
		if extra := count - max(truth[place]-s.old[place], 0); extra > 0 {
			s.wrong += extra
			fmt.Println("  not new by the checker:", place, "after a change to", c.path)
		}
	}
	s.made += min(fresh, 1)
	s.expected += fresh
}

func plan(files []string) (changes []change) {
	for _, path := range files {
		if name := filepath.Base(path); strings.Contains(name, "test") || strings.Contains(name, "spec") {
			continue
		}
		content, _ := os.ReadFile(path) // an unreadable file offers no change
		source := string(content)
		for _, b := range breaks {
			for _, match := range b.pattern.FindAllStringSubmatchIndex(source, -1) {
				broken := b.pattern.ExpandString(nil, b.replacement, source, match)
				changes = append(changes, change{path, source, source[:match[0]] + string(broken) + source[match[1]:]})
			}
		}
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	random.Shuffle(len(changes), func(i, j int) { changes[i], changes[j] = changes[j], changes[i] })
	return changes
}

// try makes one change and undoes it.
func try(ctx context.Context, agent *session.Context, c change, checker []string) (truth, told tally, err error) {
	core.BeginTurn(ctx, agent)
	if err := os.WriteFile(c.path, []byte(c.after), 0o600); err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, os.WriteFile(c.path, []byte(c.before), 0o600)) }()
	core.Saved(ctx, agent, core.Save{Paths: []string{c.path}, Defer: true})
	truth = errorsOf(agent.Root.String(), checker)
	told = tally{}
	for {
		reply := core.Call(ctx, agent, "code_inspect", []byte(`{"action": "feedback", "limit": 100000}`))
		reply.Whole = true
		var result feedback.Feedback
		if reply.Failed() || json.Unmarshal(reply.JSON(), &result) != nil {
			return nil, nil, errors.New(reply.Text())
		}
		for _, d := range result.Introduced {
			if d.Severity == model.Error {
				told[key(d.Path, strconv.Itoa(d.Line), d.Message)]++
			}
		}
		if result.PendingCount == 0 && result.Status != model.Pending {
			return truth, told, nil
		}
	}
}

func errorsOf(dir string, checker []string) tally {
	command := exec.Command(checker[0], checker[1:]...)
	command.Dir = dir
	output, _ := command.Output() // errors found is a failing status
	places := tally{}
	for _, m := range errorLine.FindAllStringSubmatch(string(output), -1) {
		places[key(strings.TrimPrefix(cmp.Or(m[1], m[4]), dir+"/"), cmp.Or(m[2], m[5]), m[7])]++
	}
	return places
}

// key takes only the start of a message, since a checker and its server word the rest differently.
func key(path, line, message string) string { return fmt.Sprintf("%s:%s: %.16s", path, line, message) }
