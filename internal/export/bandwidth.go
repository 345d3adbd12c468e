package export

import "github.com/benchbook/benchbook/schema"

// Bandwidth is the JSON form of a run's share of its physical limit.
type Bandwidth struct {
	SharePct      float64 `json:"share_pct"`
	LimitTPS      float64 `json:"limit_tps"`
	GBPerS        float64 `json:"gb_per_s"`
	BytesPerToken float64 `json:"bytes_per_token"`
	Basis         string  `json:"basis"`
	AtLeast       bool    `json:"at_least"`
	Sparse        bool    `json:"sparse"`
}

// NewBandwidth returns nil where the share is unknown.
func NewBandwidth(r *schema.Run) *Bandwidth {
	b, share := r.Bandwidth, r.DerivedMetric(schema.BandwidthShare)
	if share == nil {
		return nil
	}
	return &Bandwidth{share.Value, b.LimitTPS(), b.GBPerS, b.BytesPerToken, b.Basis(), b.AtLeast, b.Sparse}
}
