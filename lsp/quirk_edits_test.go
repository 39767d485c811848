package lsp

import (
	"fmt"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

func TestAnEditWiderThanTheNameMustChangeNothingElse(t *testing.T) {
	content := text.New("tax(tax); other.tax + tax")
	for _, c := range []struct {
		edit model.TextEdit
		want string
	}{
		{model.TextEdit{End: 25, NewText: "duty(duty); other.tax + duty"}, "[{0 3 duty} {4 7 duty} {22 25 duty}]"},
		{model.TextEdit{End: 25, NewText: "duty(duty); another.tax + duty"}, "[]"},
		{model.TextEdit{End: 9, NewText: "duty(duty)"}, "[]"},
		{model.TextEdit{Start: 1, End: 4, NewText: "duty"}, "[]"},
		{model.TextEdit{Start: 4, End: 4, NewText: "duty: "}, "[{4 4 duty: }]"},
		{model.TextEdit{Start: 10, End: 10, NewText: "duty: "}, "[]"},
	} {
		if got := fmt.Sprint(aboutName(content, c.edit, "tax")); got != c.want {
			t.Errorf("%v became %s", c.edit, got)
		}
	}
}
