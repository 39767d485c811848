package facts

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrDamaged is returned for bytes that Encode of this version did not write.
var ErrDamaged = errors.New("stored facts are damaged")

// Encode writes the version, a table of strings and then every field as varints.
func (f *File) Encode() []byte {
	c := &codec{index: make(map[string]int, len(f.Names)), data: make([]byte, 0, 64+24*len(f.Defs)+12*len(f.Refs))}
	for _, name := range f.Names {
		c.index[name] = len(c.table)
		c.table = append(c.table, name)
	}
	c.file(f)
	out := make([]byte, 0, 16+len(c.data)+12*len(c.table))
	for _, n := range []int{Version, len(f.Names), len(c.table)} {
		out = binary.AppendUvarint(out, uint64(n))
	}
	for _, s := range c.table {
		out = binary.AppendUvarint(out, uint64(len(s)))
	}
	for _, s := range c.table {
		out = append(out, s...)
	}
	return append(out, c.data...)
}

// Decode reads what Encode wrote. Every index in its result is in range.
func Decode(data []byte) (*File, error) {
	c := &codec{data: data}
	if version := c.next(); version != Version {
		return nil, fmt.Errorf("%w: version %d, not %d", ErrDamaged, version, Version)
	}
	names, lengths, total := c.count(), make([]int, c.count()), 0
	for i := range lengths {
		lengths[i] = c.count()
		total += lengths[i]
	}
	if c.failed || names > len(lengths) || total > len(c.data) {
		return nil, ErrDamaged
	}
	all := string(c.data[:total])
	c.data, c.table = c.data[total:], make([]string, len(lengths))
	for i, n := range lengths {
		c.table[i], all = all[:n], all[n:]
	}
	f := &File{}
	if names > 0 {
		f.Names = c.table[:names:names]
	}
	c.file(f)
	if c.failed || len(c.data) > 0 || !f.valid() {
		return nil, ErrDamaged
	}
	return f, nil
}

// codec walks a File once, to write it if index is set and else to read it.
type codec struct {
	data   []byte
	table  []string
	index  map[string]int
	failed bool
}

func (c *codec) file(f *File) {
	c.text(&f.Language)
	c.text(&f.Package)
	number(c, &f.Surface, 0)
	c.flag(&f.Broken)
	var last Def
	list(c, &f.Defs, func(d *Def) {
		c.text(&d.Name)
		c.text(&d.Owner)
		number(c, &d.Kind, 0)
		number(c, &d.Flags, 0)
		number(c, &d.Params, 0)
		number(c, &d.Parent, last.Parent)
		number(c, &d.Start, last.End)
		number(c, &d.End, d.Start)
		number(c, &d.NameAt, d.Start)
		number(c, &d.Line, last.Line)
		number(c, &d.EndLine, d.Line)
		number(c, &d.NameLine, d.Line)
		number(c, &d.Type, 0)
		list(c, &d.Bases, func(b *ExprID) { number(c, b, 0) })
		last = *d
	})
	list(c, &f.Imports, func(i *Import) {
		c.text(&i.Module)
		c.text(&i.Name)
		c.text(&i.Alias)
		number(c, &i.Line, 0)
		c.flag(&i.Local)
	})
	list(c, &f.Exports, func(e *Export) {
		c.text(&e.Name)
		number(c, &e.Value, 0)
	})
	var id ExprID
	list(c, &f.Exprs, func(e *Expr) {
		number(c, &e.Op, 0)
		if e.Op >= Member {
			number(c, &e.X, id)
		}
		number(c, &e.N, 0)
		id++
	})
	var previous Ref
	list(c, &f.Refs, func(r *Ref) {
		use := uint32(r.Args)<<2 | uint32(r.Kind)
		number(c, &use, 0)
		if c.index == nil {
			r.Kind, r.Args = RefKind(use&3), uint8(use>>2)
		}
		number(c, &r.From, previous.From)
		number(c, &r.Expr, previous.Expr)
		number(c, &r.At, previous.At)
		number(c, &r.Line, previous.Line)
		previous = *r
	})
	c.routes(f)
	list(c, &f.Hints, func(h *Hint) {
		number(c, &h.Kind, 0)
		c.text(&h.Text)
	})
	c.text(&f.Text)
}

func (c *codec) next() uint64 {
	v, n := binary.Uvarint(c.data)
	if n <= 0 {
		c.failed = true
		return 0
	}
	c.data = c.data[n:]
	return v
}

// count reads a number of things that each take at least a byte.
func (c *codec) count() int {
	n := c.next()
	if n > uint64(len(c.data)) {
		c.failed = true
		return 0
	}
	return int(n)
}

// number codes *v as its signed distance from near.
func number[T ~uint8 | ~int32 | ~uint32 | ~uint64](c *codec, v *T, near T) {
	if c.index != nil {
		c.data = binary.AppendVarint(c.data, int64(*v)-int64(near))
		return
	}
	u := c.next()
	*v = near + T(int64(u>>1)^-int64(u&1))
}

func (c *codec) flag(b *bool) {
	switch {
	case c.index == nil:
		*b = c.next() != 0
	case *b:
		c.data = append(c.data, 1)
	default:
		c.data = append(c.data, 0)
	}
}

// text codes a string as its place in the table, from 1; 0 is the empty string.
func (c *codec) text(s *string) {
	if c.index == nil {
		if i := c.next(); i > uint64(len(c.table)) {
			c.failed = true
		} else if i > 0 {
			*s = c.table[i-1]
		}
		return
	}
	if *s == "" {
		c.data = append(c.data, 0)
		return
	}
	i, ok := c.index[*s]
	if !ok {
		i = len(c.table)
		c.index[*s], c.table = i, append(c.table, *s)
	}
	c.data = binary.AppendUvarint(c.data, uint64(i+1))
}

func list[T any](c *codec, items *[]T, each func(*T)) {
	if c.index != nil {
		c.data = binary.AppendUvarint(c.data, uint64(len(*items)))
	} else if n := c.count(); n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		each(&(*items)[i])
	}
}
