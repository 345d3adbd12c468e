package gaps

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// gridSide bounds the hardware × model grid to the most used of each. The whole
// grid of a community archive is quadratic, and nearly all of it is empty.
const gridSide = 20

// An empty cell scores by how many machines it could be compared with.
const (
	scoreCell       = 6
	scorePerMachine = 3
	scoreCellMax    = 30
)

// emptyCells returns the machines and models that have runs, but none together.
func emptyCells(runs []*schema.Run) []Gap {
	type cell struct{ hardware, model string }
	filled := make(map[cell]bool)
	hardwareRuns, modelMachines := make(map[string]int), make(map[string]int)
	for _, r := range runs {
		hardwareRuns[r.Hardware.Value]++
		if c := (cell{r.Hardware.Value, r.Model.Value}); !filled[c] {
			filled[c] = true
			modelMachines[c.model]++
		}
	}

	var found []Gap
	machines := mostUsed(hardwareRuns)
	for _, model := range mostUsed(modelMachines) {
		for _, hardware := range machines {
			if filled[cell{hardware, model}] {
				continue
			}
			others := modelMachines[model]
			found = append(found, Gap{
				Hardware: hardware,
				Model:    model,
				Reason:   fmt.Sprintf("This model has a complete run on %s, but none on this one.", plain.Count(others, "other machine")),
				Command:  "benchbook run --url " + ExampleURL + " --hardware " + plain.ShellQuote(hardware) + " --model " + plain.ShellQuote(model),
				Score:    min(scoreCell+scorePerMachine*others, scoreCellMax),
			})
		}
	}
	return found
}

func mostUsed(counts map[string]int) []string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	return names[:min(len(names), gridSide)]
}
