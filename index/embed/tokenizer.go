package embed

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"codeintel/internal/text"
)

const maxTokenizerBytes = 64 << 20

// tokenizer is BERT's WordPiece, as a tokenizer.json describes it.
type tokenizer struct {
	vocabulary              map[string]int32
	size                    int
	unknown                 int32
	continuation            string
	maxWord, maxPiece       int
	lowercase, stripAccents bool
	// Added tokens are matched before words are split: some in the text as it
	// is given, the others once it is normalised.
	rawAdded, added literals
}

type tokenizerFile struct {
	Added []struct {
		ID         int32  `json:"id"`
		Content    string `json:"content"`
		Normalized bool   `json:"normalized"`
		SingleWord bool   `json:"single_word"`
	} `json:"added_tokens"`
	Normalizer   step `json:"normalizer"`
	PreTokenizer step `json:"pre_tokenizer"`
	Model        struct {
		Type         string           `json:"type"`
		Unknown      string           `json:"unk_token"`
		Continuation string           `json:"continuing_subword_prefix"`
		MaxWord      int              `json:"max_input_chars_per_word"`
		Vocabulary   map[string]int32 `json:"vocab"`
	} `json:"model"`
}

type step struct {
	Type          string `json:"type"`
	Lowercase     bool   `json:"lowercase"`
	StripAccents  *bool  `json:"strip_accents"`
	Normalizers   []step `json:"normalizers"`
	PreTokenizers []step `json:"pretokenizers"`
}

// only unwraps a sequence of one step.
func (s step) only() step {
	if inner := slices.Concat(s.Normalizers, s.PreTokenizers); len(inner) == 1 {
		return inner[0].only()
	}
	return s
}

func loadTokenizer(file string) (*tokenizer, error) {
	content, err := text.ReadBytes(file, maxTokenizerBytes)
	if err != nil {
		return nil, err
	}
	var spec tokenizerFile
	spec.Model.Vocabulary = make(map[string]int32, min(len(content)/16, 1<<16))
	err = json.Unmarshal(content, &spec)
	normalizer, splitter := spec.Normalizer.only(), spec.PreTokenizer.only()
	switch {
	case spec.Model.Type != "" && spec.Model.Type != "WordPiece":
		return nil, fmt.Errorf("its tokenizer is of type %s", spec.Model.Type)
	case err != nil:
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	case normalizer.Type != "BertNormalizer" || splitter.Type != "BertPreTokenizer":
		return nil, fmt.Errorf("its tokenizer prepares text with %q and %q, not as BERT does",
			normalizer.Type, splitter.Type)
	}
	t := &tokenizer{
		vocabulary: spec.Model.Vocabulary, unknown: -1,
		continuation: spec.Model.Continuation, maxWord: spec.Model.MaxWord,
		lowercase: normalizer.Lowercase, stripAccents: normalizer.Lowercase,
	}
	if normalizer.StripAccents != nil {
		t.stripAccents = *normalizer.StripAccents
	}
	if id, found := t.vocabulary[spec.Model.Unknown]; found {
		t.unknown = id
	}
	lowest := int32(0)
	for piece, id := range t.vocabulary {
		t.size, t.maxPiece, lowest = max(t.size, int(id)+1), max(t.maxPiece, len(piece)), min(lowest, id)
	}
	for _, token := range spec.Added {
		t.size, lowest = max(t.size, int(token.ID)+1), min(lowest, token.ID)
		if token.Normalized {
			t.added.add(string(t.normalize(nil, []byte(token.Content))), literal{token.ID, token.SingleWord})
		} else {
			t.rawAdded.add(token.Content, literal{token.ID, token.SingleWord})
		}
	}
	if lowest < 0 {
		return nil, fmt.Errorf("its tokenizer has a token numbered %d", lowest)
	}
	return t, nil
}

type literal struct {
	id        int32
	wholeWord bool
}

// literals finds the leftmost, and there the longest, of some strings.
type literals struct {
	byText  map[string]literal
	lengths [256][]int // by first byte, ascending
}

func (l *literals) add(content string, token literal) {
	if content == "" {
		return
	}
	if l.byText == nil {
		l.byText = map[string]literal{}
	}
	l.byText[content] = token
	lengths := &l.lengths[content[0]]
	if at, found := slices.BinarySearch(*lengths, len(content)); !found {
		*lengths = slices.Insert(*lengths, at, len(content))
	}
}

// cut splits text around the first literal in it. With none, id is -1.
func (l *literals) cut(text []byte) (before []byte, id int32, after []byte) {
	inWord := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || text[at] > ' ' && !asciiPunctuation(text[at]))
	}
	for at := 0; l.byText != nil && at < len(text); at++ {
		lengths := l.lengths[text[at]]
		for i := len(lengths) - 1; i >= 0; i-- {
			if end := at + lengths[i]; end <= len(text) {
				token, found := l.byText[string(text[at:end])]
				if found && (!token.wholeWord || !inWord(at-1) && !inWord(end)) {
					return text[:at], token.id, text[end:]
				}
			}
		}
	}
	return text, -1, nil
}
