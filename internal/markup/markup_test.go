package markup

import (
	"strings"
	"testing"
)

var samples = []struct {
	style        Style
	source, code string
}{
	{Directives, `<script>a</script><i18n>{{ no }}</i18n><template>{{ b }}<!-- {{ no }} --></template>`, "a b"},
	{Directives, `<template><my-card :user-name @x="f(); g()" v-my-dir="c"/><p :[k]=v /></template>`,
		"MyCard userName f(); g() vMyDir c k v"},
	{Directives, `<template><template v-for="a of b" #x="{c}"/><p v-if="a > 1">{ no }</p></template>`, "a b {c} a > 1"},
	{Directives, `<style>p { color: v-bind(a); top: v-bind('b.c') }</style>`, "a b.c"},
	{Directives, `<script type="application/json">no</script><template lang="pug">p {{ no }}</template>`, ""},
	{Blocks, `{#if a}{:else if b}{/if}{#each c as {d}, i (e)}{@html f}{/each}`, "a b c {d}, i (e) f"},
	{Blocks, `<A {b} c="x {d("}")}" {...e} bind:f use:g={h}></A>`, `A b d("}") e f g h A`},
	{Blocks, "{$count} {$state(1)} {`${a}}`} {#await p then v}{@const w = v}", "count $state(1) `${a}}` p v const w = v"},
	{Blocks, `<style>p { top: 0 }</style>{#snippet row(a: T)}`, "row(a: T)"},
	{Fenced, "\ufeff---\r\na\r\n---\r\n<B c={d}/>{e && <p>Don't</p>}<script>f</script>", "a B d e && <p>Don't</p> f"},
}

func TestOnlyCodeIsKept(t *testing.T) {
	for _, sample := range samples {
		c := Read(sample.source, sample.style)
		for i, isFiller := range c.Filler {
			if isFiller {
				c.Code[i] = ' '
			}
		}
		if got := strings.Join(strings.Fields(string(c.Code)), " "); got != sample.code {
			t.Errorf("%s\ngot  %s\nwant %s", sample.source, got, sample.code)
		}
	}
}

func TestOnlyWhatIsBundledIsAnImport(t *testing.T) {
	for _, c := range []struct {
		style        Style
		source, want string
	}{
		{Directives, `<script src="a" lang="ts"></script><style scoped src='b'/><template src="c"></template>`,
			`"a"'b'"c"`},
		{Directives, `<template><img alt="x" src="a"><a href="x"/><img :src="'x'"><img src=b><Pic src="x"/></template>`,
			`"a"b`},
		{Blocks, `<img src="x"><style>@import 'a'; p { top: url(b) url( "c"); content: 'x' }</style>`, `'a'(b)"c"`},
		{Fenced, `<script src="a"></script><script src="x" is:inline></script><style is:inline>@import 'x';</style>`,
			`"a"`},
	} {
		var got string
		for _, part := range Read(c.source, c.style).Parts {
			if part.IsImport {
				got += c.source[part.Start:part.End]
			}
		}
		if got != c.want {
			t.Errorf("%s: got %s", c.source, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		for end := range len(sample.source) + 1 {
			f.Add(sample.source[:end])
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, style := range []Style{Directives, Blocks, Fenced} {
			c := Read(source, style)
			for i := range len(source) {
				if (source[i] == '\n') != (c.Code[i] == '\n') {
					t.Fatalf("%s: the line break at %d has moved in %q", style, i, c.Code)
				}
			}
			for _, part := range c.Parts {
				if part.Start < 0 || part.End > len(source) {
					t.Fatalf("%s: %+v lies outside", style, part)
				}
			}
		}
	})
}
