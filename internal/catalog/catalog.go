// Package catalog knows the memory bandwidth of common devices, the size of common
// models and the bits per weight of common quantisations: the inputs of the
// physical limit on decoding. It gives nothing for a name that it is not sure of.
//
// The figures come from the public, mostly secondary, sources that each entry
// names. They are the makers' peak values, not measurements.
package catalog

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"
)

// A Catalog is the built-in tables with an owner's entries on top. The zero value
// has the built-in tables alone. It is safe for concurrent use. Look-ups parse the
// name, so callers with many runs should remember the result for each name.
type Catalog struct {
	devices []Device
	models  []Model
}

// New returns a catalogue in which the given entries add to the built-in ones, and
// overrule them for every name that they match. Their names are matched as built-in
// names are, so "RTX 3090" also covers "NVIDIA GeForce RTX 3090". A name that is no
// known product, such as "Loft", matches itself, whatever the case and punctuation.
// A model whose Kind is Unknown gets it from Active, if that is given.
func New(devices []Device, models []Model) *Catalog {
	c := new(Catalog)
	for _, d := range devices {
		d.parsed = parseDevice(d.Name)
		c.devices = append(c.devices, d)
	}
	for _, m := range models {
		switch {
		case m.Kind == Dense, m.Kind == Unknown && m.Active > 0 && m.Active == m.Total:
			m.Kind, m.Active = Dense, m.Total
		case m.Kind == Unknown && m.Active > 0:
			m.Kind = Sparse
		}
		m.words = modelWords(m.Name)
		c.models = append(c.models, m)
	}
	return c
}

var (
	//go:embed devices.tsv
	devicesTable string
	//go:embed models.tsv
	modelsTable string
)

var builtIn = sync.OnceValue(func() *Catalog {
	devices := lo.Map(rows(devicesTable), func(row []string, _ int) Device {
		d := Device{Name: row[0], BandwidthGBs: number(row[2]), Source: row[3]}
		for size := range strings.FieldsFuncSeq(row[1], func(r rune) bool { return r == '|' }) {
			d.MemoryGB = append(d.MemoryGB, number(size))
		}
		return d
	})
	models := lo.Map(rows(modelsTable), func(row []string, _ int) Model {
		return Model{
			Name: row[0], Kind: Kind(row[1]), Total: number(row[2]) * 1e9, Active: number(row[3]) * 1e9,
			NativeBits: number(row[4]), Source: row[5],
		}
	})
	return New(devices, models)
})

// rows splits an embedded table, without its header.
func rows(table string) [][]string {
	return lo.Map(slices.Collect(strings.Lines(table))[1:], func(line string, _ int) []string {
		return strings.Split(strings.TrimRight(line, "\r\n"), "\t")
	})
}

// number parses digits that a table or an expression vouches for. It is 0 for "".
func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}
