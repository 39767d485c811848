package search

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"
)

// A chunk's score is its BM25 plus that of its whole file, plus the shares below,
// each of which multiplies the rarity of the terms that it is about.
const (
	chunkSaturation, chunkLengthNorm = 1.4, .7 // BM25's k1 and b
	fileSaturation, fileLengthNorm   = 4.8, .3
	fileShare                        = 1.1
	// A term in the name of the type around a chunk counts as this many more
	// occurrences there, and one in a definition's name as this many in its file.
	ownerFrequency, declaredFrequency = 1, 2

	nameShare       = .35 // in the chunk's name, times how much of that the query covers
	definitionShare = 1.5 // the chunk defines the one name that was asked for
	fileNameShare   = .25 // in the file's name,
	wholeNameShare  = .6  // and this much more if the query covers all of that
	partOfWord      = .5  // for a word that is only inside a file's name
	folderShare     = .4
	sizeShare       = .05 // a larger file is a little likelier to be the one meant
	// The nearest chunk in meaning gains the first, and every chunk of its file the second.
	meaningShare, fileMeaningShare = .2, .25

	// Each further chunk of a file keeps this much, so that one file does not fill the answer.
	nextChunk = .55
)

// Hit is a chunk that matches a query.
type Hit struct {
	Path string
	Chunk
	Score float32
	// Guess is set when no word of the query occurs anywhere, so that only meaning counted.
	Guess bool
}

// ranking is the work of one query.
type ranking struct {
	*query
	files []*File
	// postings has a row for each file that holds any term, and a column for each term.
	postings            [][]byte
	rows                []int32 // by file; -1 for none
	meanChunk, meanFile float32
	weight              float32 // the rarity of all the query's words together
	// exact is set when the query is a name that the project defines. Meaning then only orders its matches.
	exact         bool
	fileIDF       []float32
	meaning       *meaning
	scores, named []float32 // scratch, by chunk
}

type candidate struct {
	file  int
	chunk int
	score float32
}

// A Reader gives a file's content, or nil.
type Reader func(path string) []byte

// Search returns the best chunks, best first. Model may be nil. Only a pasted report makes it read any file.
func Search(files []*File, model *Model, text string, limit int, read Reader) []Hit {
	if IsReport(text) {
		return searchReport(files, model, text, limit, read)
	}
	r := &ranking{query: parseQuery(text), files: files}
	var meant *meaning
	steps := []func(){r.consult, func() { meant = compare(files, model, text) }}
	inParallel(len(steps), func(i int) { steps[i]() })
	r.meaning = meant

	var all []candidate
	for _, file := range r.bestFiles(limit) {
		var own []candidate
		for chunk, score := range r.score(file.file) {
			if score > 0 {
				own = append(own, candidate{file.file, chunk, score})
			}
		}
		share := float32(1)
		for _, c := range topOf(own, limit) {
			c.score *= share
			share *= nextChunk
			all = append(all, c)
		}
	}
	hits := []Hit{}
	for _, c := range topOf(all, limit) {
		f := files[c.file]
		guess := len(r.postings) == 0 && r.pathScore(f) == 0
		hits = append(hits, Hit{Path: f.Path, Chunk: f.Document.Chunk(c.chunk), Score: c.score, Guess: guess})
	}
	return hits
}

// bestFiles rates each file by its best chunk, on all cores.
func (r *ranking) bestFiles(limit int) []candidate {
	const filesPerWorker = 500
	best := make([]candidate, len(r.files))
	count := min(runtime.GOMAXPROCS(0), 1+len(best)/filesPerWorker)
	inParallel(count, func(worker int) {
		own := *r
		own.scores, own.named = nil, nil
		for i := worker * len(best) / count; i < (worker+1)*len(best)/count; i++ {
			if scores := own.score(i); len(scores) > 0 {
				best[i] = candidate{file: i, score: slices.Max(scores)}
			}
		}
	})
	return topOf(slices.DeleteFunc(best, func(c candidate) bool { return c.score <= 0 }), limit)
}

// topOf returns the best in order. It overwrites all.
func topOf(all []candidate, limit int) []candidate {
	order := func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), a.file-b.file, a.chunk-b.chunk)
	}
	top := all[:min(limit, len(all))]
	slices.SortFunc(top, order)
	for _, c := range all[len(top):] {
		if last := len(top) - 1; last >= 0 && c.score >= top[last].score {
			if at, _ := slices.BinarySearchFunc(top, c, order); at <= last {
				copy(top[at+1:], top[at:])
				top[at] = c
			}
		}
	}
	return top
}

// consult looks every term up in every document, which also tells how rare it is.
func (r *ranking) consult() {
	inChunks, inFiles := make([]int, len(r.terms)), make([]int, len(r.terms))
	chunks, length := 0, 0
	row := make([][]byte, len(r.terms))
	r.rows = make([]int32, len(r.files))
	for i, f := range r.files {
		chunks += f.Document.Chunks()
		length += f.Document.length()
		r.rows[i] = -1
		for j, t := range r.terms {
			row[j] = f.Document.postings(t.term)
			if row[j] != nil {
				inChunks[j] += len(row[j]) / (2 + f.Document.wide())
				inFiles[j]++
				r.rows[i] = int32(len(r.postings))
			}
		}
		if r.rows[i] >= 0 {
			r.postings = append(r.postings, row...)
		}
	}
	r.meanChunk, r.meanFile = float32(length+1)/float32(chunks+1), float32(length+1)/float32(len(r.files)+1)
	r.fileIDF = make([]float32, len(r.terms))
	for j := range r.terms {
		t := &r.terms[j]
		t.idf, r.fileIDF[j] = t.weight*idf(inChunks[j], chunks), t.weight*idf(inFiles[j], len(r.files))
		if t.words == 1 {
			r.weight += t.idf
		}
	}
	// A definition counts for as much as its name is telling.
	for j := range r.terms {
		if t := &r.terms[j]; t.words == 0 && r.symbol {
			t.idf, r.exact = definitionShare*t.weight*r.weight, r.exact || inChunks[j] > 0
		} else if t.words == 0 {
			t.idf = t.weight * r.terms[t.word].idf
		}
	}
}

func idf(holding, all int) float32 {
	return float32(math.Log(1 + (float64(all-holding)+.5)/(float64(holding)+.5)))
}

// saturate is BM25's term frequency curve, scaled to stay below 1.
func saturate(frequency, k, b, relativeLength float32) float32 {
	return frequency / (frequency + k*(1-b+b*relativeLength))
}

// score rates each chunk of a file. The result lasts until the next call.
func (r *ranking) score(file int) []float32 {
	f := r.files[file]
	count := f.Document.Chunks()
	whole := r.pathScore(f)
	if count == 0 || r.rows[file] < 0 && whole == 0 && r.meaning == nil {
		return nil
	}
	r.scores, r.named = zeroed(r.scores, count), zeroed(r.named, 2*count)
	table := f.Document.table()
	for j := 0; r.rows[file] >= 0 && j < len(r.terms); j++ {
		t, postings := &r.terms[j], r.postings[int(r.rows[file])+j]
		if postings == nil {
			continue
		}
		if t.words == 0 {
			f.Document.each(postings, func(chunk int, weight byte) {
				r.scores[chunk] += t.idf * float32(weight) / maxProminence
			})
			continue
		}
		var total, declared float32
		f.Document.each(postings, func(chunk int, weight byte) {
			frequency := float32(weight&frequencyMask) / codeWeight
			total += frequency
			if weight&inName != 0 {
				declared++
				r.named[2*chunk] += t.idf
				if t.words == 1 {
					r.named[2*chunk+1]++
				}
			} else if weight&inOwner != 0 {
				frequency += ownerFrequency
			}
			length := float32(table.length(chunk)) / r.meanChunk
			r.scores[chunk] += t.idf * saturate(frequency, chunkSaturation, chunkLengthNorm, length)
		})
		rarity := (r.fileIDF[j] + t.idf) / 2
		length := float32(f.Document.length()) / r.meanFile
		whole += fileShare * rarity * saturate(total+declaredFrequency*declared, fileSaturation, fileLengthNorm, length)
	}
	found, nearest := false, float32(0)
	for chunk := range r.scores {
		if named := r.named[2*chunk]; named > 0 {
			r.scores[chunk] += nameShare * named * min(1, r.named[2*chunk+1]/float32(table.nameWords(chunk)))
		}
		if r.meaning != nil && (r.scores[chunk] > 0 || !r.exact) {
			near := r.meaning.of(file, chunk)
			r.scores[chunk] += meaningShare * r.weight * near
			nearest = max(nearest, near)
		}
		found = found || r.scores[chunk] > 0
	}
	whole += fileMeaningShare * r.weight * nearest
	if found {
		whole += sizeShare * r.weight * saturate(float32(f.Document.length())/r.meanFile, 1, 0, 1)
	}
	for chunk, score := range r.scores {
		if score > 0 || chunk == 0 && !found {
			r.scores[chunk] = (score + whole) * r.roles[f.role]
		}
	}
	return r.scores
}

// pathScore rates a file's path. A name counts most when the query holds all of it.
func (r *ranking) pathScore(f *File) float32 {
	var name, folders, covered float32
	for i := range r.terms {
		switch t := &r.terms[i]; {
		case t.words == 0:
		case slices.Contains(f.name, t.term):
			name += t.idf
			covered += float32(t.words)
		case slices.Contains(f.folders, t.term):
			folders += t.idf
		case t.words == 1 && len(t.stem) >= 4 && len(f.stem) >= 3 &&
			(strings.Contains(f.stem, t.stem) || strings.HasPrefix(t.stem, f.stem)):
			name += partOfWord * t.idf
			covered += partOfWord
		}
	}
	coverage := min(1, covered/float32(max(len(f.name)-1, 1)))
	return name*(fileNameShare+wholeNameShare*coverage) + folderShare*folders
}

func zeroed(scratch []float32, n int) []float32 {
	scratch = slices.Grow(scratch[:0], n)[:n]
	clear(scratch)
	return scratch
}
