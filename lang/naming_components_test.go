package lang_test

import (
	"slices"
	"testing"

	"codeintel/internal/names"
)

func TestWhatAComponentJoinsByName(t *testing.T) {
	read, view := namedFiles(t), viewOf(t, nil)
	const (
		object  = "<script>const a = { my_it: 1 }</script>\n"
		options = "<script>export default defineComponent({ "
		rest    = "<script lang='ts'>let { b, ...a }: { my_it: 1 } = $props()</script>\n"
	)
	for _, c := range []struct{ path, source, want string }{
		{"a.vue", object + `<template><p :title="a" /></template>`, ""},
		{"a.vue", object + `<template><p :class="['b', a]" /></template>`, "classes"},
		{"a.vue", object + "<template><p\r\n\tv-bind='a' /></template>", "attributes"},
		{"a.svelte", object + `<p {...a} />`, "attributes"},
		{"a.svelte", rest + `<p {...a} />`, "attributes"},
		{"a.astro", "---\nconst a = { my_it: 1 }\n---\n<style define:vars={a}></style>", "styles"},
		{"a.vue", options + "props: { my_it: String } })</script>", ""},
		{"a.vue", options + "props: { my_it: String }, setup(p) { send(p) } })</script>", "hands it to send"},
		{"a.vue", options + `props: { my_it: String } })</script><template><p v-bind="$props" /></template>`,
			"this object"},
		{"a.vue", options + "props: { my_it: String } })</script>\n-- r.js\nr('/a/:my_it', { props: true })",
			"the router"},
		{"a.vue", options + "data: () => ({ my_it: 1 }), mounted() { send(this.$data) } })</script>", "this object"},
		{"a.vue", options + "methods: { my_it() {}, b(k) { this[k](); this.my_it() } } })</script>", "computed name"},
		{"a.vue", options + "provide() { return { my_it: 1 } } })</script>", "key of provide"},
		{"a.vue", options + "watch: { my_it() {} } })</script>", "key of watch"},
		{"a.js", "export const my_it = 1\n-- a.md\n<script setup>\nimport { my_it } from './a'\n</script>",
			"this page"},
		{"a.js", "export const my_it = 1\n-- a.md\n```vue\n<script>\nimport { my_it } from './a'\n```", ""},
		{"a.js", "export const my_it = 1\n-- a.md\n<Card :a=\"my_it\" />", "this page"},
		{"m.js", "export default { methods: { my_it() {} } }\n-- a.vue\n" +
			options + "mixins: [m], methods: { my_it() {} } })</script> kept", "override"},
	} {
		files := readAll(read, view, c.path, c.source)
		wantReason(t, c.source, reasonsOf(renameIn(view, files[0], files[1:]...)), c.want)
	}
}

func TestWatchersNameTheMembersOfTheirOwnComponent(t *testing.T) {
	read, view := namedFiles(t), viewOf(t, nil)
	for rest, want := range map[string]bool{
		"watch: { my_it() {} }":                       true,
		"watch: { 'my_it.a': f }":                     true,
		"watch: { a: { handler: 'my_it' } }":          true,
		"created() { this.$watch('my_it', f) }":       true,
		"watch: { 'a.my_it': f }":                     false,
		"watch: { a: { flush: 'my_it' } }":            false,
		"watch: { a() { return f({ my_it: 1 }) } }":   false,
		"b: { watch: { my_it() {} } }":                false,
		"b: defineComponent({ watch: { my_it: f } })": false,
	} {
		file := read("/a.js", "export default { data() { return { my_it: 1 } },\n"+rest+" } // kept")
		s := renameIn(view, file)
		same, _ := file.Rules.(names.Settler).Settle(s)
		if got := slices.Contains(same, s.OldUses[1]); got != want {
			t.Errorf("%s: got %t", rest, got)
		}
	}
}
