package suggest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// read returns all that a file's path names, and consumes it. Each of its steps returns at most one reading of a field.
func (a *analysis) read(f *file) []reading {
	list := slices.DeleteFunc(f.word(schema.FieldDate, names.Dates), func(r reading) bool { return r.normalised().text == "" })
	for _, n := range names.Numbers {
		list = append(list, f.number(n.Field, n.Vocabulary)...)
	}
	list = slices.Concat(list, f.model(), f.word(schema.FieldEngine, names.Engines), f.backend())
	for _, r := range f.word(schema.FieldQuant, names.Quants) {
		if names.Caches.In(f.parts[r.at.part]) {
			f.restore(r.at) // It may be that of the KV cache.
		} else if !slices.ContainsFunc(list, func(o reading) bool { return o.normalised().quant != "" }) {
			list = append(list, r)
		}
	}
	for _, r := range f.word(schema.FieldDataset, names.Datasets) {
		list = append(list, reading{file: f, value: value{r.field, strings.ToLower(r.text)}, at: r.at})
	}
	parallel := slices.ContainsFunc(list, func(r reading) bool { return strings.HasSuffix(r.field, "_parallel") })
	list = append(list, a.machine(f, parallel || !f.lacks(schema.SettingPrefix+schema.SettingTensorParallel))...)
	return lo.UniqBy(list, func(r reading) string { return r.field })
}

// take reads a span as a field, and consumes it.
func (f *file) take(name string, s span) []reading {
	f.consume(s)
	for part, text := range f.unread { // Folders and the files in them often repeat a name.
		if strings.EqualFold(text, f.text(s)) {
			f.consume(f.whole(part))
		}
	}
	return []reading{{f, value{name, f.text(s)}, s, s}}
}

// find returns the deepest unread word of a vocabulary, with the places of its groups. A part of the
// path that has several different ones, or compares something, names none.
func (f *file) find(find func(string) [][]int) (s span, groups []int, ok bool) {
	for part, text := range slices.Backward(f.unread) {
		found := find(text)
		other := func(at []int) bool { return !strings.EqualFold(text[at[0]:at[1]], text[found[0][0]:found[0][1]]) }
		if found != nil && !slices.ContainsFunc(found, other) && !names.Comparisons.In(text) {
			return span{part, found[0][0], found[0][1]}, found[0][2:], true
		}
	}
	return span{}, nil, false
}

func (f *file) word(name string, words names.Vocabulary) []reading {
	if s, _, ok := f.find(words.Find); ok {
		return f.take(name, s)
	}
	return nil
}

func (f *file) number(name string, words names.Vocabulary) []reading {
	s, groups, ok := f.find(words.Find)
	if !ok {
		return nil
	}
	digits := span{s.part, groups[0], groups[1]}
	if field(name).Set(new(schema.Run), f.text(digits), schema.Statement{}) != nil {
		return nil
	}
	f.consume(s)
	if f.runs[0].Workload.Measured && schema.IsLength(name) {
		return nil // Measured lengths differ a little from the nominal ones.
	}
	return []reading{{f, value{name, f.text(digits)}, s, digits}}
}

// modelField matches a field of a name, of which an underscore ends all but a quant such as Q4_K_M.
var modelField = regexp.MustCompile(`(?i)^(?:I?Q\d(?:_(?:[01K]|X{0,2}[SML]|NL)\b|_K_X?[SML]|_[01K])?|[^_\x00])*`)

// model reads the deepest model of the path. Where the owner has set its name off, as a folder or by
// underscores, all of that is the name, so that a fine-tune never becomes its base.
func (f *file) model() []reading {
	s, _, ok := f.find(func(text string) [][]int { return lo.Slice(names.Models.Find(withoutMachines(text)), 0, 1) })
	if !ok {
		return nil
	}
	text := f.unread[s.part]
	switch end, quants := strings.Index(text[s.start:], "__"), names.Quants.Find(text[s.end:]); {
	case end >= 0:
		s.end = s.start + end
	case s.part < f.last() && s.start == 0 && !strings.Contains(withoutMachines(text), blank) && names.Size(text).Parameters > 0:
		s.end = len(text)
	case strings.Contains(text, "_"):
		s.end = max(s.end, s.start+len(strings.TrimRight(modelField.FindString(withoutMachines(text)[s.start:]), "-. ")))
	case quants != nil && quants[0][0] == 1:
		s.end += quants[0][1]
	case s.end < len(text) && names.Size(f.text(s)).Parameters == 0:
		return nil // A family among other words, as in qwen3-flag-sweep, is no model's name.
	}
	return f.take(schema.FieldModel, s)
}

// withoutMachines blanks the engines and cards in a text.
var withoutMachines = names.Memo(func(text string) string {
	for _, at := range slices.Concat(names.Engines.Find(text), names.FindCards(text)) {
		text = blanked(text, at[0], at[1])
	}
	return text
})

// backend reads a build to the end of its folder, or of its field in a name with double underscores.
func (f *file) backend() []reading {
	s, _, ok := f.find(names.Backends.Find)
	if !ok {
		return nil
	}
	if text := f.unread[s.part]; s.part < f.last() || strings.Contains(text, "__") {
		s.end = s.start + len(strings.TrimRight(fieldBreak.Split(text[s.start:], 2)[0], "-_. "))
	}
	return f.take(schema.FieldBackend, s)
}

// machine reads the outermost part of the path that names a card, as those within it often repeat its name. The folders that
// hold all results come last, as they may be named after one machine of several. A computer's folder counts only
// without a card, as it may hold the results of several.
func (a *analysis) machine(f *file, parallel bool) []reading {
	if !f.lacks(schema.FieldHardware) {
		return nil
	}
	for i := range f.unread {
		part := (a.shared + i) % len(f.unread)
		if found := names.FindCards(f.unread[part]); len(found) == 1 && !names.Comparisons.In(f.unread[part]) {
			return f.card(span{part, found[0][0], found[0][1]}, parallel)
		}
	}
	for part := f.last() - 1; part >= a.shared; part-- {
		if names.Computers.Is(f.unread[part]) {
			return f.take(schema.FieldHardware, f.whole(part))
		}
	}
	return nil
}

// card reads a card's folder as the machine, and a card that no other word qualifies as the
// accelerator. Parallel says that the runs' parallelism counts their cards.
func (f *file) card(s span, parallel bool) (list []reading) {
	card, counted := names.Card(f.text(s))
	after := f.unread[s.part][s.end:]
	// Among other words, 3090 may be a count, and rtx4090-d is another card.
	unqualified := after == "" || s.part == f.last() && after[0] == '_' || strings.HasPrefix(after[1:], blank)
	if s.part == f.last() && grid.IsNumber(f.text(s)) {
		return nil
	}
	if unqualified && (counted || parallel) {
		list = append(list, reading{file: f, value: value{schema.FieldAccelerator, card}, at: s})
	}
	switch {
	case s.part < f.last() && !strings.Contains(f.unread[s.part], blank):
		return append(list, f.take(schema.FieldHardware, f.whole(s.part))...)
	case unqualified:
		f.consume(s)
		return append(list, reading{file: f, value: value{schema.FieldHardware, card}, at: s})
	}
	return nil
}
