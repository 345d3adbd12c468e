// Package bandwidth finds the physical limit on a run's decode rate, from its facts
// and the catalogue. It gives a best estimate for the share of that limit, and a
// generous ceiling for the audit, to which accusing an honest run is the worse error.
package bandwidth

import (
	"cmp"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/catalog"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// smallestModel is the size below which caches and overheads decide the speed.
const smallestModel = 0.5e9

// An Estimator finds the limits of one archive's runs. It is safe for concurrent use.
type Estimator struct {
	device   func(name string) *catalog.DeviceMatch
	catalog  *catalog.Catalog
	machines map[string]schema.Machine
	// models maps each model to its weights.
	models sync.Map
}

// New returns an estimator for an archive with these machines.
func New(c *catalog.Catalog, machines []schema.Machine) *Estimator {
	device := names.Memo(func(name string) *catalog.DeviceMatch {
		if match, ok := c.Device(name); ok {
			return &match
		}
		return nil
	})
	return &Estimator{device: device, catalog: c, machines: lo.KeyBy(machines, func(m schema.Machine) string { return m.Name })}
}

// RequestRate returns the figure that shows how fast one request was decoded, or nil, and
// that rate in tok/s. Without a decode figure, the rate is a lower bound.
func RequestRate(r *schema.Run) (*schema.Metric, float64) {
	if m := r.Metric(schema.DecodeTPS); m != nil {
		return m, m.Value
	}
	if m := r.Metric(schema.TPOT); m != nil && m.Value > 0 {
		return m, 1 / m.Value
	}
	if m := r.Metric(schema.RequestOutputTPS); m != nil {
		return m, m.Value
	}
	if m, users := r.Metric(schema.TotalOutputTPS), r.Workload.Load().Users; m != nil && users > 0 {
		return m, m.Value / float64(users)
	}
	return nil, 0
}

// Of returns a run's limit, which may only name a missing fact. It is nil for a run
// without a figure that the limit bounds.
func (e *Estimator) Of(r *schema.Run) *schema.Bandwidth {
	if m, _ := RequestRate(r); m == nil && !r.Has(schema.DecodeTPS) {
		return nil
	}
	w := e.weightsOf(r)
	m, missing := e.memory(r, placementOf(r), w.total)
	if missing = cmp.Or(missing, w.missing); missing != "" {
		return &schema.Bandwidth{Missing: missing}
	}
	if w.total < smallestModel && !m.stated {
		return &schema.Bandwidth{Missing: "the bandwidth that bounds a model under 0.5 GB, which caches and overheads decide"}
	}
	// A context and other users take bandwidth too.
	load := r.Workload.Load()
	busy := lo.FromPtr(r.Workload.Depth) > 0 || lo.FromPtr(r.Workload.InputTokens) > 0 || load.Users > 1 || load.Rate > 0
	return &schema.Bandwidth{
		GBPerS: m.gbPerS, BytesPerToken: w.read, CeilingTPS: max(m.gbPerS, m.atMost) * 1e9 / w.atLeast,
		Recorded: m.recorded && w.recorded, Sparse: w.sparse, AtLeast: busy || m.highest,
		DeviceBasis: m.basis, WeightsBasis: w.basis,
	}
}

// Sizes describes the model and the devices of a run, which need have no figures.
func (e *Estimator) Sizes(r *schema.Run) schema.Sizes {
	w, p := e.weightsOf(r), placementOf(r)
	s := schema.Sizes{Kind: string(w.family.Kind), ActiveParameters: w.family.Active, BytesPerToken: w.read}
	s.Bytes = cmp.Or(w.total, w.roughly)
	m, _ := e.memory(r, p, s.Bytes)
	s.GBPerS = m.gbPerS
	// Memory is left unknown where weights may also lie elsewhere.
	if !p.partial && !r.SpansMachines() && r.Accelerator.Value != schema.NoAccelerator {
		cards, _, _ := e.cards(r, p)
		s.Cards, s.MemoryBytes = len(cards), capacity(cards)*float64(p.sets)
	}
	return s
}
