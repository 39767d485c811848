package search

import "strings"

// abbreviations are those that programmers use in any project.
var abbreviations = pairs(`addr:address alloc:allocate app:application arg:argument arr:array attr:attribute
	buf:buffer calc:calculate cb:callback cert:certificate cfg:configuration conf:configuration config:configuration
	char:character cmd:command col:column conn:connection ctx:context db:database decl:declaration
	del:delete dep:dependency dest:destination dst:destination dict:dictionary dir:directory doc:documentation
	elem:element env:environment err:error eval:evaluate exc:exception exec:execute expr:expression
	ext:extension fmt:format hdr:header idx:index img:image impl:implementation info:information init:initialize
	len:length lib:library max:maximum mem:memory mgr:manager min:minimum msg:message num:number obj:object
	opt:option param:parameter passwd:password pkg:package pos:position prev:previous prop:property ptr:pointer
	ref:reference regexp:regex repo:repository req:request resp:response spec:specification src:source
	stmt:statement str:string sync:synchronize tmp:temporary temp:temporary tmpl:template txn:transaction
	util:utility val:value var:variable registration:register resolution:resolve children:child indices:index`)

// stopWords carry a question's grammar and none of its subject.
var stopWords = set(`a an and are as at be been being by can could did do does for from had has have how i
	if in into is it its me my of on or our should so than that the their them then there
	these they this those to via was we were what when where which while who why will with within would you your`)

// vagueWords say that code is wanted, which every query implies.
var vagueWords = set(`code implementation implemented implement implements logic support work works used use using
	happen happens defined done find show get gets given based various general main`)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

func pairs(list string) map[string]string {
	all := map[string]string{}
	for pair := range strings.FieldsSeq(list) {
		short, long, _ := strings.Cut(pair, ":")
		all[short] = long
	}
	return all
}
