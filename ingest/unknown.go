package ingest

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unique"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// An unknownKey is a key that no reader knows, with the runs that have it and the value of each.
type unknownKey struct {
	// name is that of the setting which the key may become.
	name   string
	runs   []*groupedRun
	values []string
	// hidden marks a key whose values are published as letters.
	hidden bool
	// measured marks a key whose name says that numbers make repeats, and that has only numbers. Count is that of its values.
	measured bool
	count    int
}

// A groupedRun is a run, with the group of those that nothing has told from it so far.
type groupedRun struct {
	*format.Draft
	group *group
}

type group struct{ size int }

// add takes the runs in turn. Of two values in one run, the later holds.
func (k *unknownKey) add(r *groupedRun, value string) {
	if k.runs == nil {
		k.runs, k.values = make([]*groupedRun, 0, k.count), make([]string, 0, k.count)
	}
	if last := len(k.runs) - 1; last >= 0 && k.runs[last] == r {
		k.values[last] = value
	} else {
		k.runs, k.values = append(k.runs, r), append(k.values, value)
	}
}

// keepApart is the rule for unknown keys. Among the runs of one format, such a key becomes
// a setting if it tells otherwise equal runs apart. No other path leads from it to a page.
func keepApart(outputs []*format.Output) {
	// A test also has what a script wrote around its copy of the tool's result.
	wrapped, byFormat := map[string][]format.Extra{}, map[string][]*format.Draft{}
	for _, out := range outputs {
		for _, d := range out.Drafts {
			if !d.OtherForm {
				byFormat[d.Source.Format] = append(byFormat[d.Source.Format], d)
			} else if out.Form == audit.FormNested {
				wrapped[d.DuplicateOf] = d.Extras
			}
		}
	}
	for _, drafts := range byFormat {
		for _, d := range drafts {
			d.Extras = append(d.Extras, wrapped[d.ID]...)
		}
		if slices.ContainsFunc(drafts, func(d *format.Draft) bool { return len(d.Extras) > 0 }) {
			settle(unknownKeys(groupBySetup(drafts)))
		}
	}
	for _, out := range outputs {
		keepSectionsApart(out.Drafts)
	}
}

// unknownKeys gathers the runs' extras by key. Most keys of a script's JSON are measurements, which get no runs.
func unknownKeys(runs []*groupedRun) (keys []*unknownKey) {
	bySpelling, byName := map[unique.Handle[string]]*unknownKey{}, map[string]*unknownKey{}
	keyOf := make([]*unknownKey, 0, lo.SumBy(runs, func(r *groupedRun) int { return len(r.Extras) }))
	for _, r := range runs {
		for _, extra := range r.Extras {
			k := bySpelling[extra.Key]
			if k == nil {
				k = newUnknownKey(extra.Key.Value(), len(keys)+1)
				if byName[k.name] == nil {
					byName[k.name], keys = k, append(keys, k)
				}
				k = byName[k.name]
				bySpelling[extra.Key] = k
			}
			k.count++
			k.measured = k.measured && (!math.IsNaN(extra.Number) || grid.IsNumber(extra.Value()))
			keyOf = append(keyOf, k)
		}
	}
	for _, r := range runs {
		for i, k := range keyOf[:len(r.Extras)] {
			if !k.measured && r.Setting(k.name) == "" {
				k.add(r, cmp.Or(r.Extras[i].Value(), "none"))
			}
		}
		keyOf, r.Extras = keyOf[len(r.Extras):], nil
	}
	return keys
}

// newUnknownKey names a key after its spelling, or else by a number.
func newUnknownKey(spelling string, number int) *unknownKey {
	k := &unknownKey{name: secret.KeyWords(spelling), hidden: secret.PrivateKey(spelling)}
	if !plainKey(spelling) {
		k.name, k.hidden = "other_"+strconv.Itoa(number), true
	}
	k.measured = makesRepeats(k.name, []string{"0"}, 1) // Nothing but its name makes one round number a repeat.
	return k
}

// longestKey is the length in bytes beyond which a key is text, and no name.
const longestKey = 60

// plainKey reports whether a key may name a setting. Objects are also keyed by paths and addresses.
func plainKey(key string) bool {
	return len(key) <= longestKey && scrubbed(key) == key && lo.EveryBy(strings.Split(secret.KeyWords(key), "_"), secret.PlainName)
}

// mostLetters is the number of hidden values, all different, beyond which they are ids.
const mostLetters = 26

// settle makes a setting of each key that tells equal runs apart, unless it makes repeats. A hidden
// key says so little that it must tell apart runs which the other keys leave equal.
func settle(keys []*unknownKey) {
	parallel.Each(keys, func(i int, k *unknownKey) {
		if !k.tells() || !k.judge() {
			keys[i] = nil
		}
	})
	hidden, shown := lo.FilterReject(lo.Compact(keys), func(k *unknownKey, _ int) bool { return k.hidden })
	for _, k := range append(shown, hidden...) {
		if !k.hidden || k.tells() {
			k.publish()
		}
	}
}

// judge reports whether the key's values may be those of a setting, and hides the key if they may be private.
func (k *unknownKey) judge() bool {
	values := lo.Without(lo.Uniq(k.values), "none")
	known := lo.Reject(values, func(value string, _ int) bool { return grid.Blank(value) })
	if makesRepeats(k.name, known, len(k.runs)) {
		return false
	}
	// A plural, such as users, is harmless only as a count.
	plural := secret.PrivateKey(strings.TrimSuffix(k.name, "s"))
	k.hidden = k.hidden || !lo.EveryBy(values, secret.PlainName) || plural && !lo.EveryBy(values, grid.IsNumber)
	return !k.hidden || len(known) <= mostLetters || len(known) < len(k.runs)
}

// A share is those of a group's runs that have one value of a key.
type share struct {
	*group
	value string
}

// tells reports whether the key divides a group. A run without it differs from one with it.
func (k *unknownKey) tells() bool {
	sizes := map[share]int{}
	for i, r := range k.runs {
		if r.group.size > 1 {
			sizes[share{r.group, k.values[i]}]++
		}
	}
	return slices.ContainsFunc(lo.Keys(sizes), func(s share) bool { return sizes[s] < s.size })
}

// publish sets the key on its runs, and divides their groups by it.
func (k *unknownKey) publish() {
	parts, spelled := map[share]*group{}, map[string]string{}
	alone := lo.Map(k.runs, func(r *groupedRun, _ int) bool { return r.group.size == 1 })
	for i, r := range k.runs {
		value := k.values[i]
		if k.hidden && spelled[value] == "" {
			spelled[value] = letters(len(spelled))
		}
		if r.Set(k.name, cmp.Or(spelled[value], value), schema.FromFile); !alone[i] {
			r.group.size--
			r.group = join(parts, share{r.group, value})
		}
	}
}

// join counts a further run in the group of a key, and returns that group.
func join[K comparable](groups map[K]*group, key K) *group {
	if groups[key] == nil {
		groups[key] = new(group)
	}
	groups[key].size++
	return groups[key]
}

// groupBySetup groups the runs of one setup and workload. Measured lengths play no part, as they differ among repeats.
func groupBySetup(drafts []*format.Draft) []*groupedRun {
	setups, bySetup := make([]string, len(drafts)), map[string]*group{}
	parallel.Each(drafts, func(i int, d *format.Draft) {
		parts := append(make([]string, 0, 64), d.Arm)
		for _, field := range schema.Fields() {
			if field.Kind != schema.KindDate && (!schema.IsLength(field.Name) || !d.Workload.Measured) {
				parts = append(parts, field.Name, field.Key(d.Run))
			}
		}
		for _, s := range d.Settings {
			parts = append(parts, s.Name, s.Value)
		}
		setups[i] = strings.Join(parts, "\x00")
	})
	return lo.Map(drafts, func(d *format.Draft, i int) *groupedRun {
		return &groupedRun{Draft: d, group: join(bySetup, setups[i])}
	})
}

// letters counts from 0 as a spreadsheet's columns do: A to Z, then AA.
func letters(i int) string {
	if i >= 26 {
		return letters(i/26-1) + letters(i%26)
	}
	return string(rune('A' + i))
}
