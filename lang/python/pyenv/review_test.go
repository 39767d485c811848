package pyenv

import (
	"fmt"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// stays reports whether a finding of Pyright's survives the review.
func (w world) stays(e *Environment, message string) bool {
	kept, _ := e.Review(File{Path: w.path("p/app.py"), Text: text.New("")}, []model.Diagnostic{{Message: message}})
	return len(kept) == 1
}

func unresolved(module string) string { return fmt.Sprintf("Import %q could not be resolved", module) }

func TestEachWayToDeclareADependency(t *testing.T) {
	for file, content := range map[string]string{
		"pyproject.toml":       "[project]\ndependencies = ['Foo_Bar[x]>=1; os_name != \"nt\"']",
		"./pyproject.toml":     "[dependency-groups]\ndev = [{include-group = 'x'}, 'foo.bar']",
		"././pyproject.toml":   "[tool.poetry.group.dev.dependencies]\nfoo-bar = '*'",
		"requirements.txt":     "\ufefffoo-bar==1 \\\r\n  --hash=sha256:0\r\n",
		"./requirements.txt":   "-r more/base.pip",
		"dev-requirements.txt": "-e git+ssh://host/x.git#egg=foo-bar",
		"requirements/ci.txt":  "\xff\xfef\x00o\x00o\x00-\x00b\x00a\x00r\x00",
		"setup.py":             "setup(install_requires=[\n 'a[b]',\n \"foo-bar\",\n])",
		"setup.cfg":            "[options]\ninstall_requires =\n    a\n    foo-bar>1",
		"./setup.cfg":          "[options.extras_require]\ntest =\n    foo-bar",
		"Pipfile":              "[packages]\nfoo-bar = '*'",
		"environment.yml":      "dependencies:\n- conda-forge::foo-bar=1.0",
		"uv.lock":              "[[package]]\nname = \"foo-bar\"\nversion = \"1\"",
	} {
		w := newWorld(t, venv("p/.venv")+"-- p/"+file+" --\n"+content+"\n-- p/more/base.pip --\nfoo-bar # why\n")
		if e := w.detect(w.request("p")); w.stays(e, unresolved("foo_bar.sub")) || !w.stays(e, unresolved("foo_baz")) {
			t.Errorf("%s was misread", file)
		}
	}
}

func TestMissingDependenciesAreSaidOnceAndTyposStay(t *testing.T) {
	w := newWorld(t, venv("p/.venv")+`-- p/requirements.txt --
PyYAML
pillow
python-dateutil
google-cloud-storage
installed
local
-- p/.venv/lib/python3.12/site-packages/installed-1.dist-info/RECORD --
-- p/local/__init__.py --
`)
	e := w.detect(w.request("p"))
	var found []model.Diagnostic
	for module := range strings.FieldsSeq("yaml PIL.Image dateutil google.cloud google.cloud.storage.blob " +
		"yamll google.cloud.storag installed.typo local.typo .yaml") {
		found = append(found, model.Diagnostic{Code: module, Message: unresolved(module)})
	}
	kept, notes := e.Review(File{Path: w.path("p/app.py"), Text: text.New("")}, found)
	if len(kept) != 5 || kept[0].Code != "yamll" || len(notes) != 1 {
		t.Fatalf("kept %v with notes %q", kept, notes)
	}
	w.want(notes, "pyyaml", "pillow", "not installed in .venv", "pip install -r requirements.txt")

	w.write("-- p/requirements.txt --\n")
	if !w.stays(e, unresolved("yaml")) {
		t.Error("a dependency that is no longer declared is still excused")
	}
}

func TestStrictFindingsThatAMissingDependencyCausesAreOneNote(t *testing.T) {
	w := newWorld(t, venv("p/.venv")+"-- p/requirements.txt --\nrates\n")
	e, file := w.detect(w.request("p")), File{Path: w.path("p/app.py"), Text: text.New("")}
	var found []model.Diagnostic
	for rule := range strings.FieldsSeq("ArgumentType MissingParameterType UnknownMemberType UntypedFunctionDecorator UntypedBaseClass UnnecessaryTypeIgnoreComment") {
		found = append(found, model.Diagnostic{Code: "report" + rule})
	}
	if kept, notes := e.Review(file, found); len(kept) != len(found) || notes != nil {
		t.Errorf("in a file with no missing import, kept %v with notes %q", kept, notes)
	}
	kept, notes := e.Review(file, append(found, model.Diagnostic{Message: unresolved("rates")}))
	if len(kept) != 2 || kept[0] != found[0] || kept[1] != found[1] {
		t.Errorf("kept %v", kept)
	}
	w.want(notes, "(rates)", "unknown types")
}

func TestErrorsThatAMissingDependencyMayCauseAreWarnings(t *testing.T) {
	w := newWorld(t, venv("p/.venv")+`-- p/requirements.txt --
rates
-- p/shop/__init__.py --
-- p/shop/prices.py --
from rates import Rate
-- p/pyrightconfig.json --
{"typeCheckingMode": "strict"}
-- p/shop/names.py --
import os
`)
	e := w.detect(w.request("p"))
	unknown := model.Diagnostic{Severity: model.Error, Code: "reportUnknownMemberType"}
	wrong := model.Diagnostic{Severity: model.Error, Code: "reportArgumentType"}
	for source, want := range map[string]model.Severity{
		"from shop.prices import Rate": model.Warning, "from .prices import Rate": model.Warning, "from . import prices": model.Warning,
		"from .names import os": model.Error, "import os": model.Error,
	} {
		kept, _ := e.Review(File{Path: w.path("p/shop/app.py"), Text: text.New(source)}, []model.Diagnostic{unknown, wrong})
		if len(kept) != 2 || kept[0].Severity != want || kept[1] != wrong ||
			want == model.Warning && !strings.Contains(kept[0].Message, "prices.py imports rates") {
			t.Errorf("after %q, kept %v", source, kept)
		}
	}
	file := File{Path: w.path("p/app.py"), Text: text.New("")}
	undecorated := model.Diagnostic{
		Severity: model.Error,
		Message:  `Cannot access attribute "retry" for class "FunctionType"`,
	}
	if kept, _ := e.Review(file, []model.Diagnostic{undecorated}); kept[0] != undecorated {
		t.Errorf("with no missing import, kept %v", kept)
	}
	if kept, _ := e.Review(
		file,
		[]model.Diagnostic{undecorated, {Message: unresolved("rates")}},
	); len(kept) != 1 ||
		kept[0].Severity != model.Warning {
		t.Errorf("kept %v", kept)
	}
}

func TestDjangoStubsOnlyWhereNeeded(t *testing.T) {
	const django = "-- p/.venv/lib/python3.12/site-packages/django/__init__.py --\n"
	for files, lent := range map[string]bool{
		"": false, django: true, "-- p/requirements.txt --\nDjango>=5\n": true,
		django + "-- p/.venv/lib/python3.12/site-packages/django-stubs/__init__.pyi --\n": false,
		django + "-- p/typings/django/__init__.pyi --\n":                                  false,
	} {
		w := newWorld(t, venv("p/.venv")+files)
		request := w.request("p")
		request.DjangoStubs = func() (string, error) { return "/pinned", nil }
		if imports := w.detect(request).imports; (imports[len(imports)-1] == "/pinned") != lent {
			t.Errorf("with %q the paths are %v", files, imports)
		}
	}
}

const shopModels = `-- p/requirements.txt --
django
-- p/settings.py --
AUTH_USER_MODEL = "shop.Member"
-- p/shop/views.py --
def view(request):
    request.basket = Order.objects.annotate(Count("line"), total=Sum("a", filter=Q(inner=1)))
-- p/shop/models.py --
class Member(AbstractUser):
    nickname = models.CharField()
class Owned(models.Model):
    """class Fake(models.Model):
    fake = models.ForeignKey(Order)"""
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, related_name="%(app_label)s_%(class)ss")
    class Meta:
        abstract = True
class OrderQuerySet(models.QuerySet):
    def paid(self): ...
class Order(Owned):
    state = models.CharField(choices=[("a", ")")])
    title = models.CharField()
    made = models.DateField()
    parent = models.ForeignKey("self", related_name="children")
class RushOrder(Order):
    pass
class Line(models.Model):
    order: "models.ForeignKey[Order]" = models.ForeignKey(  # a comment (
        to="shop.Order",
    )
    tags = models.ManyToManyField(Tag)
class Invoice(models.Model):
    order = models.OneToOneField(Order, primary_key=True)
class Plain:
    name = 1
`

func TestDjangoMakesSomeAttributesAndNoOthers(t *testing.T) {
	w := newWorld(t, shopModels)
	e := w.detect(w.request("p"))
	unknown := func(class, attribute string) string {
		return fmt.Sprintf(
			"Cannot access attribute %q for class %q\n\u00a0\u00a0Attribute %[1]q is unknown",
			attribute,
			class,
		)
	}
	for class, attributes := range map[string][2]string{
		"Order*":    {"id owner_id line_set invoice children rushorder get_state_display get_next_by_made total line__count", "idd lines order_set invoice_set fake_set get_title_display title_id inner"},
		"RushOrder": {"id order_ptr_id line_set", "line_ptr"},
		"Line":      {"order_id", "tags_id line_set"},
		"Invoice":   {"order_id", "id"},
		"Tag":       {"line_set", "order_set"},
		"Member":    {"shop_orders", "order_set shop_owneds"},
		"_User":     {"nickname shop_orders", "nick"},
		"Plain":     {"", "id total"},

		"WSGIRequest":                     {"basket", "baskets"},
		"Manager[Unknown, OrderQuerySet]": {"paid", "unpaid"},
	} {
		for i, names := range attributes {
			for attribute := range strings.FieldsSeq(names) {
				if stays := w.stays(e, unknown(class, attribute)); stays != (i == 1) {
					t.Errorf("%s.%s is reported: %v", class, attribute, stays)
				}
			}
		}
	}
	const mismatch = `Argument of type "_AnyUser" cannot be assigned to parameter "user" of type %q in function "f"`
	if w.stays(e, fmt.Sprintf(mismatch, "Member")) || !w.stays(e, fmt.Sprintf(mismatch, "Order")) {
		t.Error("request.user must pass for the user model alone")
	}

	w.write(strings.Replace(shopModels, `to="shop.Order",`, `to="shop.Order", related_name="lines",`, 1) +
		"-- p/new/models.py --\nclass Note(models.Model):\n\tline = models.ForeignKey(Line)\r\n")
	if !w.stays(e, unknown("Order", "line_set")) || w.stays(e, unknown("Order", "lines")) ||
		w.stays(e, unknown("Line", "note_set")) {
		t.Error("a change to the models went unseen")
	}
}

func TestTheNoteNamesNoDependencyOfADependencyUnlessImported(t *testing.T) {
	note := func(files, module string) string {
		w := newWorld(t, venv("p/.venv")+files)
		_, notes := w.detect(
			w.request("p"),
		).Review(
			File{Path: w.path("p/app.py"), Text: text.New("")},
			[]model.Diagnostic{{Message: unresolved(module)}},
		)
		return strings.Join(notes, "\n")
	}
	const (
		locked   = "-- p/pyproject.toml --\n[project]\ndependencies = ['web']\n-- p/uv.lock --\n[[package]]\nname = \"idna\"\n[[package]]\nname = \"six\"\n"
		compiled = "-- p/requirements.txt --\nidna==3\n    # via web\nweb==1\n    # via\n    #   -r requirements.in\n"
		split    = "-- p/requirements.txt --\nweb\n-- p/requirements-dev.txt --\nclock\n-- p/.venv/lib/python3.12/site-packages/web-1.dist-info/RECORD --\n"
	)
	for _, c := range [][3]string{
		{locked, "web", "(web)"}, {locked, "idna", "(idna, web)"},
		{compiled, "web", "(web)"}, {compiled, "idna", "(idna, web)"},
		{split, "clock", "(`pip install -r requirements-dev.txt`)"},
	} {
		if got := note(c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("for %s, want %s in %q", c[1], c[2], got)
		}
	}
}
