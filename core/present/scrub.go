package present

import (
	"path/filepath"
	"reflect"
	"strconv"
	"unicode/utf8"

	"codeintel/internal/model"
)

// Scrubber prepares a result for leaving the process.
type Scrubber struct {
	Mask func(string) string
	// Path gives the name under which a location's absolute path is shown.
	Path func(string) string
}

// Scrub returns a deep copy of value in which each string is masked and then cut
// to its field's cut:"N" tag, and each model.Location has the path to show.
// Unexported fields are copied as they are, so no rendering may print one.
func Scrub[T any](s Scrubber, value T) T {
	s.scrub(reflect.ValueOf(&value).Elem(), 0)
	return value
}

var locationType = reflect.TypeFor[model.Location]()

// scrub works in place on v, replacing whatever v shares with the original.
func (s Scrubber) scrub(v reflect.Value, limit int) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(Cut(s.Mask(v.String()), limit))
	case reflect.Struct:
		s.scrubStruct(v)
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(s.scrubbed(v.Elem(), limit).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(s.scrubbed(v.Elem(), limit))
		}
	case reflect.Slice:
		if !v.IsNil() {
			items := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			reflect.Copy(items, v)
			for i := range items.Len() {
				s.scrub(items.Index(i), limit)
			}
			v.Set(items)
		}
	case reflect.Map:
		if !v.IsNil() {
			entries := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, value := range v.Seq2() {
				entries.SetMapIndex(s.scrubbed(key, 0), s.scrubbed(value, limit))
			}
			v.Set(entries)
		}
	}
}

func (s Scrubber) scrubbed(v reflect.Value, limit int) reflect.Value {
	fresh := reflect.New(v.Type()).Elem()
	fresh.Set(v)
	s.scrub(fresh, limit)
	return fresh
}

func (s Scrubber) scrubStruct(v reflect.Value) {
	if v.Type() == locationType {
		if path := v.FieldByName("Path"); filepath.IsAbs(path.String()) {
			path.SetString(s.Path(path.String()))
		}
	}
	for field, value := range v.Fields() {
		if value.CanSet() || field.Anonymous && value.Kind() == reflect.Struct {
			limit, _ := strconv.Atoi(field.Tag.Get("cut"))
			s.scrub(value, limit)
		}
	}
}

// Cut shortens text to limit characters, the last an ellipsis. Zero means no limit.
func Cut(text string, limit int) string {
	if limit <= 0 || len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end] + "…"
}
