package search

import (
	"slices"
	"strings"
)

const (
	maxQueryTerms = 64

	// What a term weighs beside an ordinary word.
	vagueWord  = .3
	joinedPair = .5
	// What it weighs that a chunk defines a word of a sentence, if that looks like code and if not.
	codeName, plainName = 1, .2
)

// queryTerm is one thing to look for.
type queryTerm struct {
	term   term
	stem   string
	weight float32
	// words is how many of the query's words the term stands for; 0 for a defined name.
	words int
	// word is the term that spells a defined name.
	word int
	// idf is set once the documents have been consulted.
	idf float32
}

// query is a parsed question.
type query struct {
	terms []queryTerm
	// symbol is set when the query is one name, such as Class.method.
	symbol bool
	roles  [len(roleWeights)]float32
}

func parseQuery(text string) *query {
	q := &query{roles: roleWeights, symbol: len(strings.Fields(text)) == 1}
	var names []string
	identifiers([]byte(text), func(identifier []byte) { names = append(names, string(identifier)) })
	meaningful := slices.ContainsFunc(names, func(name string) bool { return !stopWords[strings.ToLower(name)] })
	previous := ""
	for i, name := range names {
		lower := strings.ToLower(name)
		if role, asked := roleCues[lower]; asked {
			q.roles[role] = 1
		}
		if stopWords[lower] && meaningful && !q.symbol {
			previous = ""
			continue
		}
		words := split(name)
		weight := float32(1)
		if vagueWords[lower] && !q.symbol {
			weight = vagueWord
		}
		for _, word := range words {
			q.addWord(word, weight, 1)
		}
		joined := strings.Join(words, "")
		if len(words) > 1 {
			q.addWord(joined, 1, len(words))
		}
		if previous != "" { // "rate limit" may be spelt rateLimit or ratelimit
			q.addWord(previous+joined, joinedPair, 2)
		}
		previous = joined
		switch {
		case q.symbol && i == len(names)-1:
			q.addName(name, 1)
		case !q.symbol && (len(words) > 1 || strings.Contains(text, "`"+name) || strings.Contains(text, name+"(")):
			q.addName(name, codeName)
		case !q.symbol:
			q.addName(name, plainName)
		}
	}
	q.terms = q.terms[:min(len(q.terms), maxQueryTerms)]
	return q
}

func (q *query) addWord(word string, weight float32, words int) {
	stemmed := stem(word)
	q.add(queryTerm{term: hashOf(stemmed), stem: stemmed, weight: weight, words: words})
}

func (q *query) addName(name string, weight float32) {
	spelled := hashOf(stem(strings.Join(split(name), "")))
	word := max(0, slices.IndexFunc(q.terms, func(t queryTerm) bool { return t.term == spelled }))
	q.add(queryTerm{term: definedTerm(name), weight: weight * .6, word: word})
	q.add(queryTerm{term: spelledTerm(name), weight: weight * .4, word: word})
}

func (q *query) add(t queryTerm) {
	if !slices.ContainsFunc(q.terms, func(other queryTerm) bool { return other.term == t.term }) {
		q.terms = append(q.terms, t)
	}
}
