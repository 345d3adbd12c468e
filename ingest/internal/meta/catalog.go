package meta

import (
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/catalog"
	"github.com/benchbook/benchbook/internal/layout"
)

// readCatalog puts the config's devices and models on top of the built-in ones.
func (c *Config) readCatalog(doc *document) {
	var devices []catalog.Device
	for _, n := range doc.root.Get("devices").Items() {
		d := catalog.Device{Name: n.Key(), BandwidthGBs: n.Get("bandwidth_gb_s").Num(), Source: layout.Config}
		if size, ok := n.Get("memory_gb").Float(); ok {
			d.MemoryGB = []float64{size}
		}
		devices = append(devices, d)
	}
	var models []catalog.Model
	for _, n := range doc.root.Get("models").Items() {
		m := catalog.Model{Name: n.Key(), Total: parameters(n.Get("parameters")), Active: parameters(n.Get("active_parameters")),
			Source: layout.Config}
		if n.Get("dense").Is(true) {
			m.Kind = catalog.Dense
		} else if n.Get("dense").Is(false) {
			m.Kind = catalog.Sparse
		}
		if m.Total > 0 && m.Active > m.Total {
			doc.reject(n, "%s has more active_parameters than parameters", n.Pointer())
		}
		models = append(models, m)
	}
	c.Catalog = *catalog.New(devices, models)
}

// parameters reads a count such as 3.3e9 or "3.3B". It is 0 where there is none.
func parameters(n *tree.Node) float64 {
	if count, ok := n.Float(); ok || !n.Known() {
		return count
	}
	text := strings.ToUpper(n.Text())
	count, _ := strconv.ParseFloat(strings.TrimRight(text, " MBT"), 64) // The schema admits only numbers.
	return count * map[byte]float64{'M': 1e6, 'B': 1e9, 'T': 1e12}[text[len(text)-1]]
}
