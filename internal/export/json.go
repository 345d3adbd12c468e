// Package export writes an archive's runs as JSON or CSV. It prints the cohorts
// and ranks that the runs have, so they are ranked first.
package export

import (
	"bufio"
	"io"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchbook/benchbook/schema"
)

// bufferSize is how much output is gathered before it is written.
const bufferSize = 256 << 10

// JSON writes the format benchbook-export/1, which schema/json/export.schema.json
// describes, with one run on each line.
func JSON(w io.Writer, archive *schema.Archive) error {
	out := bufio.NewWriterSize(w, bufferSize) // It keeps its first error for Flush.
	_, _ = out.WriteString(`{"format":"benchbook-export/1"`)
	writeLines(out, "runs", archive.Runs, (*encoder).run)
	writeLines(out, "studies", archive.Studies, (*encoder).study)
	writeLines(out, "files", archive.Files, (*encoder).file)
	writeLines(out, "other_files", archive.Others, (*encoder).otherFile)
	writeLines(out, "machines", archive.Machines, (*encoder).machine)
	_, _ = out.WriteString("}\n")
	return out.Flush()
}

// writeLines writes a member of the document one object at a time, so that a
// large archive's export is never whole in memory.
func writeLines[T any](out *bufio.Writer, key string, items []T, members func(*encoder, T)) {
	_, _ = out.WriteString(`,"` + key + `":[`)
	e, separator := new(encoder), "\n"
	for _, item := range items {
		e.buf, separator = append(e.buf[:0], separator...), ",\n"
		e.object(func() { members(e, item) })
		_, _ = out.Write(e.buf)
	}
	_, _ = out.WriteString("\n]")
}

// An encoder appends JSON to a buffer: a key or next, and then a value. Marshalling
// structs takes three times as long, and the export is a third of a site's bytes.
type encoder struct{ buf []byte }

// next starts an element of an array.
func (e *encoder) next() *encoder {
	if last := e.buf[len(e.buf)-1]; last != '{' && last != '[' {
		e.raw(",")
	}
	return e
}

// key starts a member whose name needs no escaping, and userKey any other.
func (e *encoder) key(name string) *encoder     { return e.next().raw(`"`).raw(name).raw(`":`) }
func (e *encoder) userKey(name string) *encoder { return e.next().text(name).raw(":") }

func (e *encoder) raw(json string) *encoder {
	e.buf = append(e.buf, json...)
	return e
}

func (e *encoder) text(s string) *encoder {
	e.buf, _ = jsontext.AppendQuote(e.buf, s) // It replaces invalid UTF-8, which is its only error.
	return e
}

func (e *encoder) boolean(b bool) *encoder { return e.raw(strconv.FormatBool(b)) }

func (e *encoder) integer(n int) *encoder {
	e.buf = strconv.AppendInt(e.buf, int64(n), 10)
	return e
}

// number writes null for one that is not finite.
func (e *encoder) number(v float64) *encoder {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return e.raw("null")
	}
	e.buf = jsontext.AppendFloat(e.buf, v, 64)
	return e
}

// textOrNull and numberOrNull write null for the zero value, which stands for unknown.
func (e *encoder) textOrNull(s string) *encoder {
	if s == "" {
		return e.raw("null")
	}
	return e.text(s)
}

func (e *encoder) numberOrNull(v float64) *encoder {
	if v == 0 {
		return e.raw("null")
	}
	return e.number(v)
}

// count is numberOrNull for a whole number.
func (e *encoder) count(n int) *encoder {
	if n == 0 {
		return e.raw("null")
	}
	return e.integer(n)
}

// optional writes a number whose zero is a value, or null for nil.
func optional[T int | float64](e *encoder, v *T) {
	if v == nil {
		e.raw("null")
	} else {
		e.number(float64(*v))
	}
}

// textIfAny writes a member unless its text is empty.
func (e *encoder) textIfAny(key, s string) {
	if s != "" {
		e.key(key).text(s)
	}
}

func (e *encoder) object(members func()) *encoder {
	e.raw("{")
	members()
	return e.raw("}")
}

func (e *encoder) objectOrNull(known bool, members func()) *encoder {
	if !known {
		return e.raw("null")
	}
	return e.object(members)
}

// values writes an array of strings or numbers.
func values[T any](e *encoder, items []T, value func(T) *encoder) {
	e.raw("[")
	for _, item := range items {
		e.next()
		value(item)
	}
	e.raw("]")
}

// objects writes an array of objects.
func objects[T any](e *encoder, items []T, members func(T)) {
	values(e, items, func(item T) *encoder { return e.object(func() { members(item) }) })
}
