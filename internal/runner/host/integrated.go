package host

import (
	"regexp"
	"slices"

	"github.com/samber/lo"
)

var (
	// apuArchitecture matches the graphics of AMD's processors. Their name is often
	// "AMD Radeon Graphics", which drivers also give to cards that they do not know.
	apuArchitecture = regexp.MustCompile(`^gfx(90[29c]|103[3567]|1103|115\d)$`)
	integratedName  = regexp.MustCompile(`(?i)\bRadeon(\(TM\))? (\d{3}M|80\d0S)\b|` +
		`^Intel(\(R\))? (U?HD|Iris|Graphics|Arc(\(TM\))? (Graphics|1\d0[VT]))\b`)
)

// integrated reports whether the GPU is a part of the processor.
func (r reading) integrated() bool {
	return r.carveOut() || apuArchitecture.MatchString(r.text(architectureKeys...)) || integratedName.MatchString(r.text(nameKeys...))
}

// withoutIdleIntegrated leaves out an integrated GPU that stands beside a card and
// holds no model. The server has loaded its model when this is called.
func withoutIdleIntegrated(gpus []gpu) []gpu {
	// An idle GPU has at most a desktop in its memory. A small model takes no more,
	// but then the cards hold less still.
	const emptyGiB, desktopGiB = 0.25, 2
	cards := lo.Reject(gpus, func(g gpu, _ int) bool { return g.integrated() })
	if len(cards) == 0 {
		return gpus
	}
	onCards := lo.SumBy(cards, func(g gpu) float64 { return lo.FromPtrOr(g.usedGiB(), desktopGiB) })
	return slices.DeleteFunc(slices.Clone(gpus), func(g gpu) bool {
		return g.integrated() && lo.FromPtr(g.usedGiB()) <= min(max(onCards, emptyGiB), desktopGiB)
	})
}
