package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
)

func countWords(text string) (counts map[string]int, length int) {
	counts = map[string]int{}
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), separates) {
		counts[word]++
		length++
	}
	return counts, length
}

// plainBM25 ranks whole files. It is spared tests, examples and prose, which are never the answer.
func plainBM25(all []*file, text string) (paths []string) {
	const k1, b = 1.2, .75
	files := slices.DeleteFunc(slices.Clone(all), func(f *file) bool { return f.words == nil })
	var meanLength float64
	for _, f := range files {
		meanLength += float64(f.length) / float64(len(files))
	}
	scores := map[*file]float64{}
	asked, _ := countWords(text)
	for _, word := range slices.Sorted(maps.Keys(asked)) {
		holding := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.words[word] == 0 })
		idf := math.Log(1 + (float64(len(files)-len(holding))+.5)/(float64(len(holding))+.5))
		for _, f := range holding {
			count := float64(f.words[word])
			scores[f] += float64(asked[word]) * idf * count / (count + k1*(1-b+b*float64(f.length)/meanLength))
		}
	}
	slices.SortStableFunc(files, func(x, y *file) int { return cmp.Compare(scores[y], scores[x]) })
	for _, f := range files[:min(len(files), cutoff)] {
		paths = append(paths, f.path)
	}
	return paths
}
