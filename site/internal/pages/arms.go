package pages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// costs are what a faster arm may pay with.
var costs = []string{schema.KVCapacity, schema.GPUMemory, schema.Energy}

// A design is a study with the names of its arms.
type design struct {
	*compare.Study
	names map[*compare.Arm]string
	// speculation is the mark that all runs share, if any.
	speculation string
}

func studyTitle(s *schema.Study) string { return cmp.Or(s.Title, s.ID) }

func newDesign(s *schema.Study) *design {
	study := compare.StudyOf(s)
	marks := lo.UniqMap(s.Runs, func(r *schema.Run, _ int) string {
		return show.Speculation(compare.Entry{Run: r, Metric: &schema.Metric{Name: schema.DecodeTPS}})
	})
	return &design{study, show.ArmNames(study), lo.Ternary(len(marks) == 1, lo.FirstOrEmpty(marks), "")}
}

// settingsOf words the varying factors of a named arm, as far as its name lacks them.
func (d *design) settingsOf(i int, varying []compare.Factor) ui.HTML {
	a := d.Arms[i]
	var settings []string
	for _, f := range varying {
		text := show.Factor(f.Name) + " " + f.Values[i]
		if f.Values[i] != "" && a.Name != "" && f.Name != compare.ArmName && !strings.Contains(d.names[a], f.Name+"="+f.Values[i]) && !strings.Contains(d.names[a], text) {
			settings = append(settings, text)
		}
	}
	return ui.Name(show.Join(", ", settings...))
}

func heads(arms []*compare.Arm) []*schema.Run {
	return lo.Map(arms, func(a *compare.Arm, _ int) *schema.Run { return a.Run })
}

// started returns the arms that did not fail outright, or all if every one did.
// An arm whose server never came up could record next to nothing.
func (d *design) started() []*compare.Arm {
	if arms := slices.DeleteFunc(slices.Clone(d.Arms), (*compare.Arm).Failed); len(arms) > 0 {
		return arms
	}
	return d.Arms
}

// varying returns the recorded factors in which the arms differ.
func (d *design) varying() []compare.Factor {
	uneven := map[string]bool{}
	for _, f := range compare.Factors(heads(d.started())...) {
		uneven[f.Name] = f.Varies()
	}
	return filter(compare.Factors(heads(d.Arms)...), func(f compare.Factor) bool {
		return f.Name != compare.ArmName && (f.Differs() || uneven[f.Name])
	})
}

func (p *page) armName(d *design, i int) ui.HTML {
	a := d.Arms[i]
	name := ui.Name(d.names[a])
	if len(a.Results) == 1 {
		name = p.toRun(a.Run, name)
	}
	if a == d.Reference {
		name += ui.Tag("off", "baseline")
	}
	return name
}
