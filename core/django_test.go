package core_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

// A line that ends in "# error" or "# warning" must get that, and any other line nothing.
var djangoShop = venvAt(".venv") + `-- requirements.txt --
Django
pushy
-- .venv` + sitePackages + `django/__init__.py --
-- .venv` + sitePackages + `django/db/__init__.py --
-- .venv` + sitePackages + `django/db/models/__init__.py --
-- .venv` + sitePackages + `django/core/files/base.py --
-- .venv` + sitePackages + `django/core/paginator.py --
-- .venv` + sitePackages + `django/views/__init__.py --
-- .venv` + sitePackages + `django/views/generic/__init__.py --
-- .venv` + sitePackages + `django/shortcuts.py --
from django.urls import reverse
-- .venv` + sitePackages + `django/forms/__init__.py --
from .models import *
-- .venv` + sitePackages + `django/forms/models.py --
class ModelForm:
    def _save_m2m(self): ...
-- .venv` + sitePackages + `money/__init__.py --
from django.db.models import NOT_PROVIDED, Field
class MoneyField(Field):
    def __init__(self, default=NOT_PROVIDED, currency=0, digits: int = 2): ...
-- shop/__init__.py --
-- shop/pushy/__init__.py --
-- shop/pushy/send.py --
import pushy
from pushy import Client
pushy.connect(Client)
try:
    import pushy.extras
    import wire  # warning
    import shop.wire  # warning
except ImportError:
    pass
import wire  # error
-- shop/settings.py --
try:
    from .local_settings import *  # warning
    from .other_settings import *  # warning
except ImportError:
    pass
from .local_settings import *  # error
-- shop/models.py --
from django.db import models
from money import MoneyField

class Priced(models.Model):
    class Meta:
        abstract = True
    def label(self):
        print(self.count)
        print(self.note)  # warning
        print(self.cuont)  # error

class Order(Priced):
    count = models.IntegerField()
    note = models.CharField(null=True)
    sent = models.DateField(null=True)
    price = MoneyField(default=1)
    fee = MoneyField(currency="EUR")  # warning
    tax = MoneyField(digits="2")  # error
    code = models.CharField(max_length="2")  # error
    def bump(self):
        self.count = models.F("count") + 1

class Line(Priced):
    count = models.IntegerField()
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
-- shop/use.py --
from datetime import timedelta
from django_stubs_ext import WithAnnotations
from .models import Order

def use(order: Order, other: WithAnnotations[Order, dict], plain: str | None):
    print(order.lines)
    print(order.sent + timedelta(1))  # warning
    print(order.sent.year)  # warning
    print(len(order.note))  # warning
    print(order.count > 1)  # warning
    take(order.count)  # warning
    print(len(order.count))  # error
    print(order.count > "1")  # error
    take(order.note)  # error
    print(order.sent.yaer)  # error
    print(order.snet)  # error
    print(plain.upper())  # error
    take()  # error

def take(number: int, label: str = ""): ...

def options():
    loose = {"number": 1}
    take(**loose)  # warning
    loose["label"] = "a"  # warning
    loose[1] = 1  # warning
    loose["number"] = take("1") or 1  # error
    exact: dict[str, int] = {"number": 1}
    take(**exact)  # error
    exact["label"] = "a"  # error
-- shop/mixins.py --
class StaffMixin:
    def get_context_data(self):
        print(self.request, super().get_context_data())
        print(self.requets)  # error
        super().get_contxt_data()  # error
class SpareMixin:
    def run(self):
        print(self.anything)  # warning
class Plain:
    def run(self):
        print(self.request)  # warning
-- shop/views.py --
from django import forms
from django.core.files.base import ContentFile
from django.core.paginator import Paginator
from django.shortcuts import reverse
from django.shortcuts import revers  # error
from django.views import generic
from . import mixins
from .models import Order

class Orders(mixins.StaffMixin, mixins.Plain, generic.ListView):
    model = Order
    def get_queryset(self):
        return self.model.objects.all()
class Nothing(generic.ListView):
    def get_queryset(self):
        return self.model.objects.all()  # warning
class Pages(Paginator):
    page_range = range(3)
class OrderForm(forms.ModelForm):
    def _save_m2m(self):
        super()._save_m2m()
        super()._save_m3m()  # error
OrderForm(files={"a": ContentFile(b"")})
OrderForm(files=3)  # error
def Fill(days=0): ...
Fill(0.5)  # warning
`

// worst gives each line with findings its worst severity.
func worst(found []model.Diagnostic) map[int]model.Severity {
	lines := map[int]model.Severity{}
	for _, d := range found {
		if lines[d.Line] != model.Error {
			lines[d.Line] = d.Severity
		}
	}
	return lines
}

func TestDjangoIdiomsAreNoErrorsAndBreakageIs(t *testing.T) {
	p := planted(t, djangoShop)
	agent := p.Open(nil)
	for name := range strings.FieldsSeq("pushy/send settings models use mixins views") {
		path, want := "shop/"+name+".py", map[int]model.Severity{}
		for i, line := range strings.Split(p.Read(path), "\n") {
			if _, severity, marked := strings.Cut(line, "  # "); marked {
				want[i+1] = model.Severity(severity)
			}
		}
		if found := agent.Report(path).Diagnostics; !maps.Equal(worst(found), want) {
			t.Errorf("%s: want %v, got %v in %+v", path, want, worst(found), found)
		}
	}
	testbed.WantText(t, fmt.Sprint(agent.Report("shop/use.py").Diagnostics), "sent is a nullable field")

	// Whoever has settings has chosen how strict the checker is.
	p.Write("pyrightconfig.json", "{}")
	if lines := worst(agent.Report("shop/use.py").Diagnostics); lines[7] != model.Error {
		t.Errorf("with the project's own settings, got %v", lines)
	}
}

// The earlier findings must be judged by the earlier models, or the breakage passes for old.
func TestFeedbackNamesWhatAChangedModelBreaks(t *testing.T) {
	p := planted(t, djangoShop)
	agent := p.Open(nil)
	beginTurn(agent)
	p.Write(
		"shop/models.py",
		strings.NewReplacer(`"lines"`, `"items"`, "sent =", "posted =").Replace(p.Read("shop/models.py")),
	)
	told := settle(agent, "shop/models.py").want(t, 0, "shop/use.py:6", "shop/use.py:7", "shop/use.py:8", "shop/use.py:15")
	if errors, _ := model.Count(told.Introduced); errors != len(told.Introduced) {
		t.Errorf("want only errors, got:\n%s", told.text)
	}
}

func TestUsesThatTheServerCannotTraceMakeReferencesIncomplete(t *testing.T) {
	agent := planted(t, venvAt(".venv")+`-- requirements.txt --
Django
-- models.py --
from django.db import models
class Order(models.Model):
    state = models.CharField()
    def total(self): ...
    def ship(self): ...
class Boat:
    def ship(self): ...
-- use.py --
from models import Boat, Order
def use(order: Order, boat: Boat, unknown):
    print(order.total(), order.ship(), boat.ship())  # not unknown.ship
    print(unknown.total())
    Order.objects.filter(parent__state="new")
    Order.objects.order_by("-state")
-- app/templatetags/extras.py --
def money(value): ...
class Cart:
    def size(self): ...
-- templates/cart.html --
<p>The boat.ship and money</p>{{ use }}
{{ cart.size }}
{{ 3|money }}
-- study.ipynb --
{"cells": [{"source": ["from models import Boat"]}]}
`).Open(nil)
	references := func(symbol string) string {
		return agent.Inspect("references", testbed.Object{"symbol": symbol}).Text()
	}
	agent.WantReferences(testbed.Object{"symbol": "Order/ship"}, "models.py:5", "use.py:3")
	testbed.WantText(t, references("Order/total"), "possible (unknown type) use.py:4", "(1): use.py:4")
	testbed.WantText(t, references("Order/state"), "(2): use.py:5, use.py:6")
	testbed.WantText(t, agent.Inspect("callers", testbed.Object{"symbol": "Order/total"}).Text(), "(1): use.py:4")
	testbed.WantText(t, references("Cart/size"), "templates", "(1): templates/cart.html:2")
	testbed.WantText(t, references("money"), "(1): templates/cart.html:3")
	testbed.WantText(t, references("Boat"), "study.ipynb", "cell 1:1:20")
	agent.WantReferences(testbed.Object{"symbol": "use"}, "use.py:2")
}
