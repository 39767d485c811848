package unused_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/core/navigate"
	"codeintel/internal/testbed"
)

var marker = regexp.MustCompile(`(?:#|//) => (\w+ \w+)$`)

// Each line that must be listed ends in a comment with its confidence and kind. No other may be.
func TestUnused(t *testing.T) {
	archive, err := os.ReadFile("testdata/project.txtar")
	testbed.Must(t, err)
	project := testbed.NewProject(t, "")
	var want, got []string
	for _, file := range txtar.Parse(archive).Files {
		project.Write(file.Name, string(file.Data))
		for i, line := range strings.Split(string(file.Data), "\n") {
			if groups := marker.FindStringSubmatch(line); groups != nil {
				want = append(want, fmt.Sprintf("%s:%d %s", file.Name, i+1, groups[1]))
			}
		}
	}
	reply := project.Open(nil).Call("code_inspect", testbed.Object{"action": "unused"})
	list := testbed.Decode[navigate.UnusedList](t, reply)
	for _, item := range list.Items {
		got = append(got, fmt.Sprintf("%s:%d %s %s", item.Path, item.Line, item.Confidence, item.Kind))
	}
	missed := slices.DeleteFunc(slices.Clone(want), func(item string) bool { return slices.Contains(got, item) })
	extra := slices.DeleteFunc(got, func(item string) bool { return slices.Contains(want, item) })
	if len(missed)+len(extra) > 0 || !list.Complete {
		t.Errorf("missed %q\nextra %q\n%s", missed, extra, reply.Text())
	}
}
