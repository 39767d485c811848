package core_test

import (
	"os"
	"strings"
	"testing"

	"codeintel/core/servers"
	"codeintel/internal/testbed"
)

// venvAt is an environment whose interpreter and .pth file write into the project if they are run.
func venvAt(dir string) string {
	return strings.ReplaceAll(`-- DIR/pyvenv.cfg --
home = /usr/bin
version = 3.11.2
-- DIR/bin/python --
#!/bin/sh
: > "$PROJECT/ran"
-- DIR/bin/python3 --
#!/bin/sh
: > "$PROJECT/ran"
-- DIR/lib/python3.11/site-packages/planted.pth --
import os; os.mkdir("$PROJECT/ran")
`, "DIR", dir)
}

const sitePackages = "/lib/python3.11/site-packages/"

func planted(t *testing.T, archive string) *testbed.Project {
	t.Parallel()
	p := testbed.NewProject(t, "")
	p.Plant(archive)
	return p
}

// The dependency exists only in an environment that is not
// activated, and nothing of that environment is run.
func TestPythonEnvironmentIsReadAndNotRun(t *testing.T) {
	p := planted(t, venvAt(".venv")+`-- pyproject.toml --
[project]
dependencies = ["rates", "later", "PyYAML"]
[tool.pyright]
extraPaths = ["vendor"]
pythonPath = ".venv/bin/python"
ignore = ["old.py"]
-- .venv`+sitePackages+`rates.py --
RATE = 5
-- .venv`+sitePackages+`rates-1.dist-info/RECORD --
-- .venv`+sitePackages+`editable.pth --
$PROJECT/libs/tools
-- libs/tools/helper.py --
-- json.py --
open("$PROJECT/ran", "w")
-- old.py --
nonsense(
-- src/shop/__init__.py --
-- app.py --
import helper, rates, shop
import later, yaml
import ratez
later.price.upper()
`)
	before := p.Fingerprint()
	agent := p.Open(nil)
	report := agent.WantErrors("app.py", 3)
	if len(report.Diagnostics) != 1 || len(report.Notes) != 1 {
		t.Errorf("want one finding and one note, got %+v", report)
	}
	testbed.WantText(t, report.Notes[0], "later, pyyaml", "not installed in .venv")
	testbed.WantText(
		t,
		agent.Inspect("status", nil).Text(),
		"Python 3.11.2 at .venv/bin/python",
		"the project's own environment",
	)
	if ignored := agent.Report("old.py"); ignored.Code != servers.NotChecked || ignored.Diagnostics != nil {
		t.Errorf("an ignored file got %+v", ignored)
	}
	if p.Fingerprint() != before {
		t.Fatal("something of the project ran")
	}

	// An install shows in the very next answer.
	p.Write(".venv"+sitePackages+"later.py", "price = 1\n")
	p.Write(".venv"+sitePackages+"later-1.dist-info/RECORD", "")
	agent.WantErrors("app.py", 3, 4)
}

func TestEachPackageHasItsOwnEnvironment(t *testing.T) {
	p := planted(t, venvAt("api/.venv")+venvAt("jobs/envs/x")+`-- api/.venv`+sitePackages+`web.py --
-- api/app.py --
import web
import cron
-- jobs/pyrightconfig.json --
{"venvPath": "envs", "venv": "x"}
-- jobs/envs/x`+sitePackages+`cron.py --
-- jobs/app.py --
import web
import cron
`)
	agent := p.Open(nil)
	agent.WantErrors("api/app.py", 2)
	agent.WantErrors("jobs/app.py", 1)
	if _, err := os.Stat(p.Path("ran")); err == nil {
		t.Error("something of the project ran")
	}
}

func TestUVWorkspaceIsOneProject(t *testing.T) {
	p := planted(t, `-- pyproject.toml --
[tool.uv.workspace]
members = ["packages/*"]
-- packages/core/pyproject.toml --
-- packages/core/src/shop_core/__init__.py --
def tax(amount: int) -> int: ...
-- packages/web/pyproject.toml --
-- packages/web/src/shop_web/__init__.py --
from shop_core import tax
tax("ten")
`)
	agent := p.Open(nil)
	const web, core = "packages/web/src/shop_web/__init__.py", "packages/core/src/shop_core/__init__.py"
	agent.WantErrors(web, 2)
	agent.WantReferences(testbed.Object{"symbol": "tax"}, core+":1", web+":1", web+":2")
	if servers := agent.Servers(); len(servers) != 1 {
		t.Errorf("want one server, got %+v", servers)
	}
}

// The stubs and the model's own attributes do not depend on Django being installed.
func TestCorrectDjangoCodeIsClean(t *testing.T) {
	p := planted(t, venvAt(".venv")+`-- requirements.txt --
Django
-- pyrightconfig.json --
{}
-- shop/models.py --
from django.conf import settings
from django.db import models

class OrderQuerySet(models.QuerySet):
    def paid(self): return self.filter(state="paid")

class Dated(models.Model):
    class Meta:
        abstract = True

class Order(Dated):
    buyer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="orders")
    state = models.CharField(max_length=4, choices=[("paid", "Paid")])
    objects = OrderQuerySet.as_manager()
    class Meta:
        ordering = ["state"]

class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
-- shop/views.py --
from django.http import HttpRequest
from .models import Line, Order

def view(request: HttpRequest, order: Order):
    line = Line.objects.get(pk=order.id)
    print(line.order_id, order.line_set, order.get_state_display(), order.state.upper())
    print(Order.objects.paid(), request.user.email, request.user.orders)
    print(line.order_idd)
    print(order.lines)
    print(request.user.emial)
`)
	agent := p.Open(nil)
	agent.WantErrors("shop/models.py")
	agent.WantErrors("shop/views.py", 8, 9, 10)
}

func TestRuffRunsBesideTheChecker(t *testing.T) {
	p := planted(t, "-- ruff.toml --\nlint.select = ['F401']\n-- app.py --\nimport os\nx: int = ''\n")
	testbed.Must(t, p.Host.Tools.Install(t.Context(), []string{"ruff"}, nil))
	report := p.Open(testbed.Object{"servers": testbed.Object{"ruff": testbed.Object{}}}).WantErrors("app.py", 2)
	if len(report.Sources) != 2 || len(report.Diagnostics) != 2 || report.Diagnostics[0].Source != "Pyright" ||
		report.Diagnostics[1].Source != "Ruff" {
		t.Errorf("want one finding from each server, got %+v", report)
	}
}
