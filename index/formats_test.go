package index

import (
	"os"
	"testing"

	"codeintel/internal/testbed/samples"
)

var sampleFiles = map[string]string{
	"cart.py": "from tax import rate\n\nclass Cart:\n    \"\"\"Holds the items.\"\"\"\n" +
		"    def total(self):\n        return rate() * 2\n",
	"shape.ts": "import { unit } from './unit';\nexport function area(side: number) { return side * unit(); }\n",
	"notes.md": "# Shipping\nParcels leave at noon.\n",
}

// A sample of today's format that differs from a fresh build means that a Version was not raised.
func TestStoredIndexOpensWholeOrIsRebuilt(t *testing.T) {
	built := func(t *testing.T) (*fixture, string) {
		p := newFixture(t, sampleFiles)
		x := p.open()
		defer shut(x)
		return p, p.describe(p.ensure(x, Auto))
	}
	samples.Each(t, "index-*.db", format, func() []byte {
		p, _ := built(t)
		p.must(p.sql("UPDATE roots SET path = '/project'; " +
			"PRAGMA journal_mode=delete; PRAGMA page_size=512; VACUUM; PRAGMA journal_mode=wal").Close())
		written, err := os.ReadFile(p.database())
		p.must(err)
		return written
	}, func(t *testing.T, version int, sample []byte) {
		p, want := built(t)
		p.must(os.WriteFile(p.database(), sample, 0o600))
		var adjust []func(*Options)
		if version == format {
			p.must(p.sql("UPDATE roots SET path = '" + p.dir + "'").Close())
			adjust = append(adjust, withoutParsers)
		}
		x := p.open(adjust...)
		if got := p.describe(p.ensure(x, Auto)); got != want || (x.Status().Damage == "") != (version == format) {
			t.Errorf("got\n%swant\n%s%+v\nIf that is meant, raise facts.Version or search.Version.",
				got, want, x.Status())
		}
	})
}
