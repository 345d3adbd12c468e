package meta

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// readMetrics reads the owner's own figures.
func (c *Config) readMetrics(doc *document) {
	directions := map[string]schema.Direction{"higher": schema.Higher, "lower": schema.Lower}
	for _, n := range doc.root.Get("metrics").Items() {
		if table.Reserved(n.Key()) {
			doc.reject(n, "%q is one of benchbook's own names; choose another", n.Key())
			continue
		}
		title := cmp.Or(n.Get("title").Text(), n.Key())
		c.Metrics = append(c.Metrics, schema.OwnMetric(n.Key(), title, n.Get("unit").Text(), directions[n.Get("better").Text()]))
	}
	schema.Declare(c.Metrics)
}

// Map returns the file's map. Each key comes from the first of the stack that has it.
func (s Stack) Map() (m format.Map) {
	m.States = func(field schema.Field) bool {
		return slices.ContainsFunc(s, func(sidecar *Sidecar) bool { return !sidecar.weak && sidecar.node(field) != nil })
	}
	m.RowsAt, _ = s.Get("rows")
	m.EachRow, _ = s.Get("each_row")
	m.Columns, _ = s.Get("columns")
	m.Tables, _ = s.Get("tables")
	if sidecar, ok := lo.Find(s, (*Sidecar).hasMap); ok {
		m.Name = sidecar.file
		if sidecar.rule != nil {
			m.Name = strings.TrimSuffix(sidecar.file, layout.Config) + sidecar.rule.name
		}
	}
	return m
}

func (s *Sidecar) hasMap() bool { return s.facts.First("columns", "tables", "rows", "each_row") != nil }

// retractMisfits leaves one finding for an entry of a map that fits none of its files, and none for one that fits any.
func retractMisfits(outputs []*format.Output) {
	settled := map[*tree.Node]bool{}
	for _, out := range outputs {
		for entry, message := range out.Entries {
			settled[entry] = settled[entry] || message == ""
		}
	}
	for _, out := range outputs {
		retracted := map[string]bool{}
		for entry, message := range out.Entries {
			retracted[message], settled[entry] = settled[entry], true
		}
		out.Findings = slices.DeleteFunc(out.Findings, func(f schema.Finding) bool { return retracted[f.Message] })
	}
}
