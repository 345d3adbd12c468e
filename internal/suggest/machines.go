package suggest

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// askAboutCards asks for the count of a card that a machine's name has.
func (a *analysis) askAboutCards() {
	cardOf := func(f *file) string {
		if card, counted := names.CardIn(f.runs[0].Hardware.Value); !counted && f.lacks(schema.FieldAccelerator) {
			return card
		}
		return ""
	}
	for _, files := range lo.PartitionBy(a.results, cardOf) {
		if card := cardOf(files[0]); card != "" {
			a.askForFact("How many "+card+" did they use?", value{schema.FieldAccelerator, " × " + card}, files)
		}
	}
}

// soleCard returns the kind of card that all the tools' own files name, or "". Drivers that leave it vague do not count.
func (a *analysis) soleCard() string {
	kinds := map[string]bool{}
	for _, r := range a.archive.Runs {
		if len(r.Devices) > 0 && r.Accelerator.Scope == "" && r.Source.Format != "table" {
			kinds[r.Devices[0].Kind] = true
		}
	}
	if len(kinds) != 1 {
		return ""
	}
	return lo.Keys(kinds)[0]
}

// askAboutCounts asks whether words such as "single" count the cards that were used, as logs list all that they see.
func (a *analysis) askAboutCounts(card string) {
	var wanted []reading
	disagree := false
	for _, f := range a.results {
		if s, _, ok := f.find(names.CardCounts.Find); ok {
			count, listed := names.CardCount(f.text(s)), f.runs[0].Devices.Count()
			v := value{schema.FieldAccelerator, names.Spell(schema.Devices{{Kind: card, Count: count}})}
			wanted = append(wanted, reading{file: f, value: v, at: s})
			disagree = disagree || listed > 0 && listed != count
		}
	}
	if disagree {
		a.askAboutDispute(field(schema.FieldAccelerator), wanted)
	}
}

// askAboutMachines asks whether names that were made of the same kind of card are one machine. They differ
// by what each driver and format records, but so do two machines. A vague name is another machine in each file.
func (a *analysis) askAboutMachines(soleCard string) {
	named := lo.Filter(a.archive.Runs, func(r *schema.Run, _ int) bool {
		ofCard := r.Source.Format != "table" && len(r.Devices) > 0 && strings.Contains(r.Hardware.Value, r.Devices[0].Kind)
		return r.Hardware.From == schema.FromFile && (ofCard || r.Hardware.Generic) && !a.renames(schema.FieldHardware, r.Hardware.Value)
	})
	kinds := func(r *schema.Run) string {
		list := lo.Map(r.Devices, func(d schema.Device, _ int) string { return d.Kind })
		if r.Accelerator.Generic && len(list) > 0 {
			list[0] = cmp.Or(soleCard, list[0])
		}
		return cmp.Or(strings.Join(list, " + "), r.Hardware.Value)
	}
	for _, runs := range lo.PartitionBy(named, kinds) {
		machines := lo.Uniq(lo.Map(runs, func(r *schema.Run, _ int) string { return r.Hardware.Value }))
		q := Question{Text: "If the machines with " + kinds(runs[0]) + " are one, what is its name?", Samples: machines, weight: len(runs)}
		q.record = func(name string) edit {
			return addAliases(schema.FieldHardware, lo.Without(machines, name), func(string) string { return name })
		}
		if len(machines) > 1 || runs[0].Hardware.Generic {
			a.ask(q)
		}
	}
}

var digits = regexp.MustCompile(`\d+`)

// askAboutSpellings asks whether names that differ only in case or punctuation are one. The most usual stays.
func (a *analysis) askAboutSpellings(fd schema.Field) {
	counts := lo.CountValuesBy(a.archive.Listed(), fd.Text)
	spellings := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool { return a.renames(fd.Name, name) })
	essence := func(name string) string { return letters(name) + fmt.Sprint(digits.FindAllString(name, -1)) } // 1.5B is not 15B.
	groups := lo.GroupBy(spellings, essence)
	usual := func(name string) string {
		return slices.MaxFunc(groups[essence(name)], func(x, y string) int { return counts[x] - counts[y] })
	}
	if odd := lo.Filter(spellings, func(name string, _ int) bool { return name != "" && name != usual(name) }); len(odd) > 0 {
		weight := lo.SumBy(odd, func(name string) int { return counts[name] })
		samples := lo.Map(odd, func(name string, _ int) string { return name + " as " + usual(name) })
		text := "Do these spellings name the same " + strings.ToLower(fd.Label) + "?"
		a.ask(confirm(text, weight, addAliases(fd.Name, odd, usual), samples...))
	}
}

// renames reports whether an alias of a field leads from or to a name.
func (a *analysis) renames(field, name string) bool {
	aliases := yamltext.Pairs(yamltext.Member(a.config.Root, "aliases", field))
	return slices.ContainsFunc(aliases, func(p yamltext.Pair) bool { return p.Key == name || p.Value.Value == name })
}
