package suggest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// modelField matches a field of a name, of which an underscore ends all but a quant such as Q4_K_M.
var modelField = regexp.MustCompile(`(?i)^(?:I?Q\d(?:_(?:[01K]|X{0,2}[SML]|NL)\b|_K_X?[SML]|_[01K])?|[^_\x00])*`)

// read returns all that a file's path names, and consumes it.
func (a *analysis) read(f *file) (list []reading) {
	add := func(r reading, ok bool) {
		if ok && !slices.ContainsFunc(list, func(o reading) bool { return o.field == r.field }) {
			list = append(list, r)
		}
	}
	add(f.date())
	for _, n := range names.Numbers {
		add(f.number(n.Field, n.Vocabulary))
	}
	add(f.model())
	add(f.word(schema.FieldEngine, names.Engines))
	add(f.backend())
	if r, ok := f.word(schema.FieldQuant, names.Quants); ok && names.Caches.In(f.parts[r.at.part]) {
		f.restore(r.at) // It may be that of the KV cache.
	} else if !slices.ContainsFunc(list, namesQuant) {
		add(r, ok)
	}
	if r, ok := f.word(schema.FieldDataset, names.Datasets); ok {
		r.text, r.capture = strings.ToLower(r.text), span{}
		add(r, true)
	}
	parallel := slices.ContainsFunc(list, func(r reading) bool { return strings.HasSuffix(r.field, "_parallel") })
	for _, r := range a.machine(f, parallel || !f.lacks(schema.SettingPrefix+schema.SettingTensorParallel)) {
		add(r, true)
	}
	return list
}

func namesQuant(r reading) bool { return r.normalised().quant != "" }

// captured reads a span as a field, and consumes it.
func (f *file) captured(name string, s span) reading {
	f.consume(s)
	for part, text := range f.unread { // Folders and the files in them often repeat a name.
		if strings.EqualFold(text, f.text(s)) {
			f.consume(f.whole(part))
		}
	}
	return f.reading(name, s)
}

func (f *file) reading(name string, s span) reading { return reading{f, value{name, f.text(s)}, s, s} }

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

func (f *file) word(name string, words names.Vocabulary) (reading, bool) {
	s, _, ok := f.find(words.Find)
	if !ok {
		return reading{}, false
	}
	return f.captured(name, s), true
}

func (f *file) date() (reading, bool) {
	r, ok := f.word(schema.FieldDate, names.Dates)
	if !ok {
		return r, false
	}
	_, err := time.Parse("20060102", strings.ReplaceAll(r.text, "-", "")[:8])
	return r, err == nil
}

func (f *file) number(name string, words names.Vocabulary) (reading, bool) {
	s, groups, ok := f.find(words.Find)
	if !ok {
		return reading{}, false
	}
	r := f.reading(name, span{s.part, groups[0], groups[1]})
	r.at = s
	if field(name).Set(new(schema.Run), r.text, schema.Statement{}) != nil {
		return r, false
	}
	f.consume(s)
	// Measured lengths differ a little from the nominal ones, and are better left as they are.
	return r, !f.runs[0].Workload.Measured || name != schema.FieldInputTokens && name != schema.FieldOutputTokens
}

// model reads the deepest model of the path. Where the owner has set its name off, as a folder or by
// underscores, all of that is the name, so that a fine-tune never becomes its base.
func (f *file) model() (reading, bool) {
	s, _, ok := f.find(func(text string) [][]int { return lo.Slice(names.Models.Find(withoutMachines(text)), 0, 1) })
	if !ok {
		return reading{}, false
	}
	text := f.unread[s.part]
	switch end := strings.Index(text[s.start:], "__"); {
	case end >= 0:
		s.end = s.start + end
	case s.part < f.last() && s.start == 0 && !strings.Contains(withoutMachines(text), blank) && names.Size(text).Parameters > 0:
		s.end = len(text)
	case strings.Contains(text, "_"):
		s.end = max(s.end, s.start+len(strings.TrimRight(modelField.FindString(withoutMachines(text)[s.start:]), "-. ")))
	default:
		if quants := names.Quants.Find(text[s.end:]); quants != nil && quants[0][0] == 1 {
			s.end += quants[0][1]
		} else if s.end < len(text) && names.Size(f.text(s)).Parameters == 0 {
			return reading{}, false // A family among other words, as in qwen3-flag-sweep, is no model's name.
		}
	}
	return f.captured(schema.FieldModel, s), true
}

// withoutMachines blanks the engines and cards in a text.
var withoutMachines = names.Memo(func(text string) string {
	for _, at := range slices.Concat(names.Engines.Find(text), names.FindCards(text)) {
		text = text[:at[0]] + strings.Repeat(blank, at[1]-at[0]) + text[at[1]:]
	}
	return text
})

// backend reads a build to the end of its folder, or of its field in a name with double underscores.
func (f *file) backend() (reading, bool) {
	s, _, ok := f.find(names.Backends.Find)
	if !ok {
		return reading{}, false
	}
	if text := f.unread[s.part]; s.part < f.last() || strings.Contains(text, "__") {
		build, _, _ := strings.Cut(text[s.start:], "__")
		build, _, _ = strings.Cut(build, blank)
		s.end = s.start + len(strings.TrimRight(build, "-_. "))
	}
	return f.captured(schema.FieldBackend, s), true
}

// machine reads a folder that names a card or a computer as the machine, and a card that no other word
// qualifies as the accelerator. Parallel says that the runs' parallelism counts their cards.
func (a *analysis) machine(f *file, parallel bool) (list []reading) {
	s, ok := a.outermostCard(f)
	if !ok {
		for part := f.last() - 1; part >= a.shared; part-- {
			if names.Computers.Is(f.unread[part]) && f.lacks(schema.FieldHardware) {
				return []reading{f.captured(schema.FieldHardware, f.whole(part))}
			}
		}
		return nil
	}
	card, counted := names.Card(f.text(s))
	after := f.unread[s.part][s.end:]
	unqualified := after == "" || s.part == f.last() && after[0] == '_' || strings.HasPrefix(after[1:], blank)
	// Among other words, 3090 may be a count, and rtx4090-d is another card.
	if _, err := strconv.Atoi(f.text(s)); s.part == f.last() && (err == nil || !unqualified) || !f.lacks(schema.FieldHardware) {
		return nil
	}
	if unqualified && (counted || parallel) && f.lacks(schema.FieldAccelerator) {
		list = append(list, reading{file: f, value: value{schema.FieldAccelerator, card}, at: s})
	}
	switch {
	case s.part < f.last() && !strings.Contains(f.unread[s.part], blank):
		return append(list, f.captured(schema.FieldHardware, f.whole(s.part)))
	case unqualified:
		f.consume(s)
		return append(list, reading{file: f, value: value{schema.FieldHardware, card}, at: s})
	}
	return nil
}

// outermostCard finds the first part of a path that names one card, as the folders and files within a machine's folder
// often repeat its name. The folders that hold all results come last, as they may be named after one machine of several.
func (a *analysis) outermostCard(f *file) (span, bool) {
	for i := range f.unread {
		part := (a.shared + i) % len(f.unread)
		if found := names.FindCards(f.unread[part]); len(found) == 1 && !names.Comparisons.In(f.unread[part]) {
			return span{part, found[0][0], found[0][1]}, true
		}
	}
	return span{}, false
}
