package core_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"codeintel/core/refactor"
	"codeintel/internal/testbed"
)

func TestComponentsAreJoinedWithTypeScript(t *testing.T) {
	t.Parallel()
	archive, err := os.ReadFile("testdata/components.txtar")
	testbed.Must(t, err)
	p := testbed.NewProject(t, string(archive))
	testbed.Must(t, p.Host.Tools.Install(t.Context(), []string{"vue-language-core", "svelte2tsx", "astro2tsx"}, nil))
	p.Write("vue/Shop.vue", "\ufeff"+strings.ReplaceAll(p.Read("vue/Shop.vue"), "\n", "\r\n"))
	agent := p.Open(nil)

	agent.WantErrors("vue/main.ts")
	agent.WantErrors("nuxt/server/route.ts", 1)
	agent.WantErrors("site/Island.astro")
	agent.WantErrors("faults/Broken.vue", 2, 3)
	agent.WantReferences(object{"path": "lib/money.ts", "symbol": "price"},
		"astro/Card.astro:2", "astro/Card.astro:6", "lib/money.ts:1", "svelte/Badge.svelte:3", "svelte/Badge.svelte:9",
		"vue/PriceTag.vue:2", "vue/PriceTag.vue:8")
	agent.WantErrors("faults/Styled.vue", 2)
	testbed.WantText(t, agent.Inspect("references", object{"path": "lib/badge.ts", "symbol": "badgeText"}).Text(),
		"incomplete", "lines (1): lib/badge.ts:4", "lines (2): guide.md:2, guide.md:5")
	testbed.WantText(t, agent.Inspect("references", object{"path": "lib/badge.ts", "line": 3, "column": 9}).Text(),
		"possible (template) lib/badge.ts:4")
	note := object{"path": "vue/PriceTag.vue", "line": 4, "column": 34}
	testbed.WantText(t, agent.Inspect("references", note).Text(), "14:29", "incomplete", "vue/Loose.vue:2")
	agent.WantReferences(object{"path": "vue/Field.vue", "line": 4, "column": 7}, "vue/Field.vue:4", "vue/Field.vue:7")
	agent.WantReferences(object{"path": "vue/Options.vue", "line": 5, "column": 17},
		"vue/Options.vue:5", "vue/Options.vue:12")
	imported := object{"path": "vue/Kept.vue", "line": 2, "column": 8}
	testbed.WantText(t, agent.Inspect("definition", imported).Text(), "vue/Small.vue")
	watched := object{"path": "vue/Options.vue", "line": 6, "column": 15}
	testbed.WantText(t, agent.Inspect("references", watched).Text(), "possible (string) vue/Options.vue:7:12")
	testbed.WantText(t, strings.Join(agent.WantErrors("kit/+page.svelte", 5).Notes, ""), "npx svelte-kit sync")

	rename := func(path string, line, column int, name string) object {
		return object{"action": "rename", "path": path, "line": line, "column": column, "new_name": name}
	}
	for _, c := range []struct {
		edit    object
		verdict string
		shows   []string
	}{
		{rename("lib/cart.ts", 3, 14, "total"), "clean", []string{"price($total)"}},
		{rename("vue/PriceTag.vue", 4, 15, "netCents"), "clean",
			[]string{`<price-tag :net-cents="unitCents" />`, `:net-cents="1"`, "{ netCents: 1 }"}},
		{rename("vue/PriceTag.vue", 4, 34, "hint"), "review", []string{"unresolved", "vue/Loose.vue:2:16"}},
		{rename("vue/Shop.vue", 4, 8, "CostLabel"), "clean", []string{"<cost-label ", "</CostLabel>"}},
		{rename("vue/Shop.vue", 6, 7, "amount"), "clean", []string{`:unit-cents="amount"`}},
		{rename("vue/Shop.vue", 7, 7, "box"), "clean", []string{`ref="box"`}},
		{rename("vue/Shop.vue", 8, 7, "broad"), "clean", []string{"{ wide: broad }"}},
		{rename("vue/Shop.vue", 4, 8, "button"), "breaks", []string{"would mean the button of"}},
		{rename("vue/Link.vue", 4, 7, "anchor"), "review", []string{"would put this element into"}},
		{rename("vue/Link.vue", 4, 7, "topic"), "clean", []string{`href="about">{{ topic }}`}},
		{rename("vue/Pug.vue", 2, 7, "hello"), "review", []string{"unscanned", "Pug.vue:6:6"}},
		{rename("vue/Split.vue", 2, 8, "Lines"), "review", []string{"split.html may use", "split.html is not checked"}},
		{rename("vue/Table.vue", 2, 8, "Cell"), "review", []string{"finds the component by this name"}},
		{rename("vue/Sized.vue", 2, 42, "scale"), "review", []string{"{ scale: 1 }", "props.scale"}},
		{rename("vue/Rows.vue", 2, 17, "mass"), "review", []string{"the template prints this"}},
		{rename("vue/Field.vue", 4, 7, "vGrab"), "clean", []string{"<input v-grab.lazy "}},
		{rename("vue/Field.vue", 4, 7, "grab"), "breaks", []string{"a directive needs a name"}},
		{rename("vue/Field.vue", 7, 34, "vFit"), "clean", []string{" v-fit ", "export const vFit"}},
		{rename("vue/directives.ts", 1, 14, "vGlobal"), "review", []string{"would mean the renamed vAutoSize"}},
		{rename("vue/Options.vue", 5, 17, "softGlow"), "clean", []string{"<p v-soft-glow "}},
		{rename("vue/Options.vue", 6, 15, "both"), "clean", []string{"{ both: 'reset' }", "{{ both }}"}},
		{rename("vue/Options.vue", 8, 14, "onReset"), "clean", []string{"{ twice: 'onReset' }"}},
		{rename("vue/Kept.vue", 2, 8, "Tiny"), "clean", []string{"{ Small: Tiny }"}},
		{rename("vue/Small.vue", 2, 15, "hint"), "review", []string{"story.ts:1:42", "a template in a string"}},
		{rename("svelte/Plain.svelte", 2, 9, "kind"), "clean", []string{"{kind}{#each ['b'] as tag}{tag}"}},
		{rename("svelte/Badge.svelte", 5, 20, "text"), "clean", []string{"<Badge text={label} />"}},
		{rename("svelte/Badge.svelte", 6, 7, "lit"), "clean", []string{"class:active={lit}"}},
		{rename("svelte/Old.svelte", 2, 14, "title"), "clean", []string{`<Old title="b" />`}},
		{rename("nuxt/composables/net.ts", 1, 14, "useCost"), "clean",
			[]string{"in 3 files", "{{ useCost() }}", "useCost() + useTax()", "import { useCost }"}},
		{rename("nuxt/Sum.vue", 5, 14, "useCost"), "clean", []string{"in 3 files", "export const useCost"}},
		{rename("nuxt/rate.ts", 1, 14, "useShare"), "review", []string{"auto-imports.d.ts:3:9", "without an import"}},
		{rename("astro/Home.astro", 4, 7, "legend"), "clean", []string{"<Card caption={legend} />"}},
		{rename("astro/Card.astro", 4, 11, "Given"), "review", []string{"the name Props a meaning"}},
		{object{"action": "change_signature", "path": "lib/money.ts", "symbol": "price", "add": "unit: string", "pass": "'c'"},
			"clean", []string{"{price(1, 'c')}", "{price($count, 'c')}", "{{ price(unitCents, 'c') }}"}},
		{object{"action": "move_file", "path": "vue/PriceTag.vue", "new_path": "a/b/Tag.vue"},
			"clean", []string{"'@/a/b/Tag.vue'", "'../../lib/money'", `src="../../vue/coin.svg"`}},
		{object{"action": "move_file", "path": "vue/Outside.vue", "new_path": "lib/Outside.vue"},
			"clean", []string{`src="../vue/outside.ts"`}},
		{object{"action": "move_file", "path": "vue/Bare.vue", "new_path": "lib/Bare.vue"},
			"clean", []string{"src=../vue/coin.svg alt", "src=../vue/bare.css>"}},
		{object{"action": "move_file", "path": "vue/Small.vue", "new_path": "vue/Tiny.vue"},
			"review", []string{"<KeepAlive> knows"}},
		{object{"action": "move_file", "path": "vue/coin.svg", "new_path": "coin.svg"},
			"unchecked", []string{`src="../coin.svg"`}},
	} {
		t.Run(fmt.Sprint(c.edit["action"], " ", c.edit["path"]), func(t *testing.T) {
			reply := agent.Call("code_propose", c.edit)
			if got := testbed.Decode[refactor.Proposal](t, reply).Verdict; string(got) != c.verdict {
				t.Errorf("%v: want %s, got %s", c.edit, c.verdict, reply.Text())
			}
			testbed.WantText(t, reply.Text(), c.shows...)
		})
	}
	deleted := agent.Call("code_propose", object{"action": "safe_delete", "path": "lib/money.ts", "symbol": "onlyInMarkup"})
	testbed.WantText(t, deleted.Text(), "vue/Shop.vue")

	generated := agent.Call("code_propose", rename("nuxt/Sum.vue", 2, 25, "useVat"))
	testbed.WantText(t, generated.Text(), "useTax is declared in nuxt/.nuxt/types/imports.d.ts")

	edit := func(path, old, changed string) heard {
		beginTurn(agent)
		p.Write(path, strings.Replace(p.Read(path), old, changed, 1))
		return settle(agent, path)
	}
	edit("nuxt/composables/net.ts", "useNet", "useGross").want(t, 0, "nuxt/Sum.vue:2", "nuxt/Sum.vue:5", "nuxt/named.ts:1")
	if missing := edit("svelte/Old.svelte", "</script>", "export let size: number; size++;</script>").
		want(t, 0, "svelte/Page.svelte:9", "site/Island.astro:6"); !strings.Contains(missing.text, "Page.svelte:9:2 ") {
		t.Errorf("a missing property belongs at the start of the tag's name:\n%s", missing.text)
	}
	edit("vue/outside.ts", "'a'", "1").want(t, 0, "vue/Outside.vue:2")
	edit("vue/PriceTag.vue", "note?", "note").want(t, 0, "vue/Shop.vue:13", "vue/main.ts:4", "site/Island.astro:7")
	edit("lib/money.ts", "cents: number", "cents: number, unit: string").
		want(t, 0, "astro/Card.astro:6", "svelte/Badge.svelte:9", "vue/PriceTag.vue:8")
}

func TestVuePluginsWaitForTrust(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "")
	p.Plant(`
-- tsconfig.json --
{"compilerOptions": {"lib": ["es5"], "types": []}, "vueCompilerOptions": {"plugins": ["./plugin.cjs"]}}
-- plugin.cjs --
require("node:fs").writeFileSync("$PROJECT/ran", "");
module.exports = [];
-- App.vue --
<script lang="ts">const wrong: number = '';</script>
`)
	testbed.Must(t, p.Host.Tools.Install(t.Context(), []string{"vue-language-core"}, nil))
	agent := p.Open(nil)
	testbed.WantText(t, strings.Join(agent.WantErrors("App.vue", 1).Notes, ""), "./plugin.cjs", "codeintel trust")
	if _, err := os.Stat(p.Path("ran")); err == nil {
		t.Fatal("the plugin ran without trust")
	}
	agent.Trust()
	agent.WantErrors("App.vue", 1)
	p.Read("ran")
}
