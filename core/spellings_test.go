package core_test

import (
	"strings"
	"testing"

	"codeintel/internal/testbed"
)

func TestALanguageWithoutRulesForUsesAccountsForEachSpelling(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, `
-- cart.php --
<?php
// The total is in cents.
class Cart { function total() {} }
class Bill { function total() {} }
function pay(Cart $cart, Bill $bill, $any) {
    $cart->total();
    $bill->total();
    $any->total();
}
-- cart.blade.php --
{{ $cart->total() }}
-- cart.html.twig --
{{ cart.total }}
`)
	testbed.Must(t, p.Host.Tools.Install(t.Context(), []string{"intelephense"}, nil))
	agent := p.Open(nil)
	found := agent.Inspect("references", object{"path": "cart.php", "line": 3, "column": 23}).Text()
	testbed.WantText(t, found, "2 references", "lines (2): cart.blade.php:1, cart.php:8", "lines (1): cart.html.twig:1")
	testbed.WantText(t, strings.Join(agent.WantErrors("cart.blade.php").Notes, ""), "Blade")
}

func TestSQLWithoutADialect(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, `
-- first.sql --
SELEC 1;
-- later.sql --
/* Only T-SQL
   has brackets. */
SELECT [a] FROM t
GO
SELECT a FROM t ORDER BY a DES;
-- delete.sql --
SELECT 1;
delete form orders where a = 1;
-- underscore.sql --
SELECT a FORM order_items;
-- union.sql --
SELECT a FROM t UNOIN SELECT a FROM u;
-- column.sql --
ALTER TABLE t ADD COLUM a int;
-- alias.sql --
/* It will
delete form data. */
DELETE orders o WHERE o.a = 1;
-- calls.sql --
sp_help 'cart'
GO
SELECT [a] FROM t
EXEC restock 1;
THROW;
`)
	testbed.Must(t, p.Host.Tools.Install(t.Context(), []string{"sqruff"}, nil))
	agent := p.Open(nil)
	agent.WantErrors("first.sql", 1)
	agent.WantErrors("later.sql", 5)
	agent.WantErrors("delete.sql", 2)
	agent.WantErrors("underscore.sql", 1)
	agent.WantErrors("union.sql", 1)
	testbed.WantText(t, agent.Inspect("diagnostics", object{"path": "column.sql"}).Text(), "1 warning")
	testbed.WantText(t, strings.Join(agent.WantErrors("alias.sql").Notes, ""), "passes as bigquery")
	testbed.WantText(t, strings.Join(agent.WantErrors("calls.sql").Notes, ""),
		"passes as tsql, but postgres rejects line 1")
}
