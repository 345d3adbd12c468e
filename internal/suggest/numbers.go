package suggest

import (
	"math"
	"slices"
	"strconv"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/schema"
)

const (
	tensorParallel = schema.SettingPrefix + schema.SettingTensorParallel
	dataParallel   = schema.SettingPrefix + schema.SettingDataParallel
)

// keyed matches a number after one of some keys. The number is its second group.
func keyed(keys string) wordPattern { return word(`(?:` + keys + `)[-_=]?(\d{1,7}(?:\.\d+)?)`) }

var (
	numberWords = []struct {
		field string
		wordPattern
	}{
		{tensorParallel, keyed(`tp`)}, {dataParallel, keyed(`dp`)},
		{schema.FieldInputTokens, keyed(`in|isl|input|input[-_]?len|ctx`)}, {schema.FieldOutputTokens, keyed(`o|out|osl|output|output[-_]?len`)},
		{schema.FieldConcurrency, keyed(`c|conc|concurrency|users?`)}, {schema.FieldConcurrency, word(`(\d{1,5})[-_]?users?`)},
		{schema.FieldRate, keyed(`rate|qps|rps`)},
	}
	lengthPair = word(`(\d{2,7})[-_x](\d{2,7})`)
)

// numbers reads parallelism, lengths and loads that the files lack or only measure.
func (a *analysis) numbers() {
	for _, n := range numberWords {
		var readings []reading
		useful := false
		for _, f := range a.files {
			s, ok := f.findWord(n.wordPattern)
			if !ok {
				continue
			}
			at := n.find(f.unread[s.part])
			part := f.parts[s.part]
			v := value{n.field, part[at[4]:at[5]]}
			if !f.agreesWith(v) {
				continue
			}
			f.consume(s)
			r := f.constant(s, v)
			shape := f.around(s, pathmatch.Escape(part[s.start:at[4]])+"{"+n.field+"}"+pathmatch.Escape(part[at[5]:s.end]))
			if n.field == tensorParallel && s.part == len(f.folders()) {
				f.parallelism = r.shapes[0]
			}
			r.shapes = slices.Insert(r.shapes, 0, shape)
			readings, useful = append(readings, r), useful || f.gains(v)
		}
		if useful {
			a.adoptUpTo(fewRules, readings)
		}
	}
	a.lengthPairs()
}

// lengthPairs reads two bare numbers as lengths, where the file's counts bear them out.
func (a *analysis) lengthPairs() {
	var readings []reading
	useful := false
	for _, f := range a.files {
		s, ok := f.findWord(lengthPair)
		if !ok || f.lacks(schema.FieldInputTokens) || f.lacks(schema.FieldOutputTokens) {
			continue
		}
		at, part := lengthPair.find(f.unread[s.part]), f.parts[s.part]
		in, out := value{schema.FieldInputTokens, part[at[4]:at[5]]}, value{schema.FieldOutputTokens, part[at[6]:at[7]]}
		if f.agreesWith(in) && f.agreesWith(out) {
			f.consume(s)
			r := f.constant(s, in, out)
			r.shapes = slices.Insert(r.shapes, 0, f.around(s, "{input_tokens}"+part[at[5]:at[6]]+"{output_tokens}"))
			readings, useful = append(readings, r), useful || f.gains(in) || f.gains(out)
		}
	}
	if useful {
		a.adoptUpTo(fewRules, readings, "near the files' own counts")
	}
}

func isLength(name string) bool {
	return name == schema.FieldInputTokens || name == schema.FieldOutputTokens
}

// agreesWith reports whether a number is valid for its field, and no run contradicts it.
func (f *file) agreesWith(v value) bool {
	fd := field(v.field)
	want, err := strconv.ParseFloat(v.text, 64)
	if err != nil || fd.Set(new(schema.Run), v.text, schema.Statement{}) != nil {
		return false
	}
	return !slices.ContainsFunc(f.runs, func(r *schema.Run) bool {
		own, known := fd.Number(r)
		if isLength(v.field) && r.Workload.Measured {
			return known && r.Status != schema.Failed && math.Abs(own-want) > 0.1*want
		}
		return known && own != want
	})
}

// gains reports whether a number tells more than the file does.
func (f *file) gains(v value) bool {
	return f.lacks(v.field) || isLength(v.field) && slices.ContainsFunc(f.runs, func(r *schema.Run) bool {
		return r.Workload.Measured && !stated(r, v.field)
	})
}
