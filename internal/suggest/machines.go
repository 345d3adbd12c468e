package suggest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

var (
	// gpuWord has groups for a count before the card, the card, and a count after it.
	gpuWord = word(`(?:(\d{1,2})x[-_ ]?)?(rtx[-_ ]?(?:pro[-_ ]?|a)?\d{4}(?:[-_ ]?ti)?|[345]0[6-9]0(?:ti)?|(?:rx[-_ ]?)?[679]\d[07]0[-_ ]?xtx?|` +
		`(?:g?[hb][123]00|[av]100|[ah]800|h20|r9700|gb10|a10g|a40|l40s?|mi\d{2,3}x?)(?:[-_ ]?(?:sxm|pcie|nvl))?|m[1-5][-_ ]?(?:pro|max|ultra))(?:[-_ ]?x(\d{1,2}))?`)
	filler    = regexp.MustCompile(`(?i)^((bench(mark)?s?|results?|runs?|logs?)[-_])+`)
	cardParts = regexp.MustCompile(`^(RTX|RX|M[1-5])?[-_ ]?(PRO)?[-_ ]?(.*?)[-_ ]?(TI|XTX?|SXM|PCIE|NVL|MAX|ULTRA)?$`)
)

// cardName spells a card that a path names, and reports whether people mostly have one.
func cardName(text string) (name string, single bool) {
	m := cardParts.FindStringSubmatch(strings.ToUpper(text))
	series := m[1]
	switch {
	case strings.HasPrefix(series, "M"):
		return "Apple " + series + " " + lo.Capitalize(m[2]+m[4]), true
	case series == "" && strings.HasPrefix(m[4], "XT"):
		series = "RX"
	case series == "" && m[3] != "" && m[3][0] <= '9':
		series = "RTX"
	}
	suffix := strings.NewReplacer("TI", "Ti", "PCIE", "PCIe").Replace(m[4])
	return names.Clean(strings.Join([]string{series, m[2], m[3], suffix}, " ")), series != "" || m[3] == "GB10"
}

// machines names machines after the outermost part of the path that names a GPU,
// unless a description beside the files names them.
func (a *analysis) machines() {
	a.descriptions()
	var hardware, cards []reading
	var uncounted []string
	from := a.gpuLevel()
	for _, f := range a.files {
		i := slices.IndexFunc(f.unread[from:], namesGPU)
		if i < 0 {
			continue
		}
		i += from
		at := gpuWord.find(f.unread[i])
		group := func(n int) string { return f.parts[i][max(at[2*n], 0):max(at[2*n+1], 0)] }
		s := span{i, at[2], at[3]}
		if i < len(f.parts)-1 {
			s = f.whole(i)
			s.start = len(filler.FindString(f.parts[i]))
		}
		f.consume(lo.Ternary(i < len(f.parts)-1, f.whole(i), s))
		hardware = append(hardware, f.captured(s, schema.FieldHardware))
		card, single := cardName(group(3))
		switch count := cmp.Or(group(2), group(4), f.parallelGPUs()); {
		case !f.lacks(schema.FieldAccelerator):
		case count != "":
			cards = append(cards, f.constant(s, value{schema.FieldAccelerator, count + " × " + card}))
		case single:
			cards = append(cards, f.constant(s, value{schema.FieldAccelerator, card}))
		default:
			uncounted = append(uncounted, card)
		}
	}
	// Where some files name their machine, only the owner can tell whether the rest share it.
	named := lo.FilterSliceToMap(hardware, func(r reading) (string, bool, bool) {
		return r.values[0].text, true, !r.file.lacks(schema.FieldHardware)
	})
	a.adopt(lo.Reject(hardware, func(r reading, _ int) bool { return named[r.values[0].text] }), "the path names a GPU, and the files no machine")
	a.adopt(cards, "the GPU is in the path, and its count there or in the parallelism")
	for _, card := range lo.Uniq(uncounted) {
		a.ask("How many %s did the runs use? Add to a rule, for example: accelerator: 8 × %[1]s", card)
	}
}

func namesGPU(part string) bool { return gpuWord.find(part) != nil }

// gpuLevel returns the first part of the paths to look for a GPU in. The folders
// that hold all the files count only if no other part names one.
func (a *analysis) gpuLevel() int {
	if len(a.files) == 0 {
		return 0
	}
	shared := strings.Count(commonFolder(a.files), "/")
	return lo.Ternary(slices.ContainsFunc(a.files, func(f *file) bool { return slices.ContainsFunc(f.unread[shared:], namesGPU) }), shared, 0)
}

// parallelGPUs returns how many GPUs the file's parallelism takes, or "".
func (f *file) parallelGPUs() string {
	tensor, known := field(tensorParallel).Number(f.runs[0])
	if !known || len(f.values(tensorParallel)) > 1 {
		return ""
	}
	data, _ := field(dataParallel).Number(f.runs[0])
	pipeline, _ := schema.SettingField("pipeline_parallel").Number(f.runs[0])
	return strconv.Itoa(int(tensor * max(data, 1) * max(pipeline, 1)))
}

// descriptions takes the machine and the engine from files such as meta.json, for
// the results in their folders.
func (a *analysis) descriptions() {
	described := map[string]map[string]string{}
	for _, other := range a.archive.Others {
		if other.Kind == schema.FileDescription {
			if facts := describe(a.read(other.Path)); len(facts) > 0 {
				described[path.Dir(layout.ID(other.Path))] = facts
			}
		}
	}
	for _, name := range []string{schema.FieldHardware, schema.FieldAccelerator, schema.FieldEngine, schema.FieldEngineVersion} {
		var readings []reading
		for _, f := range a.files {
			if text := described[path.Dir(f.id)][name]; text != "" && f.lacks(name) {
				readings = append(readings, reading{f, len(f.parts) - 1, []value{{name, text}}, []string{"*"}})
			}
		}
		a.adoptIfFew(readings, "a description of the setup in their folder says so")
	}
}

// describe reads the facts among the top-level strings of a JSON or YAML file.
func describe(text []byte) map[string]string {
	var top map[string]yaml.Node
	if yaml.Unmarshal(text, &top) != nil {
		return nil
	}
	facts := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		text, engine := names.Scrub(names.Clean(top[key].Value)), engineWord.find(key)
		switch {
		case text == "" || top[key].Tag != "!!str":
		case key == "hardware" || key == "machine":
			facts[schema.FieldHardware] = text
			if m := gpuWord.FindStringSubmatch(text); m != nil {
				if card, single := cardName(m[3]); single && m[2]+m[4] == "" {
					facts[schema.FieldAccelerator] = card
				}
			}
		case key == "engine":
			facts[schema.FieldEngine] = text
		case engine != nil && strings.Contains(key, "version"):
			facts[schema.FieldEngine], facts[schema.FieldEngineVersion] = engineName(key[engine[2]:engine[3]]), text
		}
	}
	return facts
}

// read returns a small file of the archive, or nil. Loading has reported the others.
func (a *analysis) read(name string) []byte {
	if info, err := a.fsys.Stat(name); err != nil || info.Size() > limits.MetaBytes {
		return nil
	}
	data, _ := afero.ReadFile(a.fsys, name)
	return data
}

func (a *analysis) ask(format string, args ...any) {
	if q := fmt.Sprintf(format, args...); !slices.Contains(a.Questions, q) {
		a.Questions = append(a.Questions, q)
	}
}

// askForIdentity asks for the machines, models and engines that are still unknown, and
// whether the names that tools made up from a machine's parts are one machine.
func (a *analysis) askForIdentity() {
	for _, q := range [][2]string{{schema.FieldHardware, "machine"}, {schema.FieldModel, "model"}, {schema.FieldEngine, "engine"}} {
		if lacking := lo.Filter(a.files, func(f *file, _ int) bool { return f.lacks(q[0]) }); len(lacking) > 0 {
			a.ask("Which %s is that of %s, such as %s? Add to paths: - {match: %s, %s: NAME}",
				q[1], plain.Count(len(lacking), "file"), lacking[0].id, strconv.Quote(commonFolder(lacking)), q[0])
		}
	}
	named := lo.Filter(a.files, func(f *file, _ int) bool {
		return !f.lacks(schema.FieldHardware) && f.runs[0].Hardware.From == schema.FromFile && len(f.runs[0].Devices) > 0
	})
	var alike []string
	for _, ofCard := range lo.PartitionBy(named, func(f *file) string { return f.runs[0].Devices[0].Kind }) {
		if machines := lo.PartitionBy(ofCard, func(f *file) string { return f.runs[0].Hardware.Value }); len(machines) > 1 {
			for _, files := range machines {
				folders := lo.Map(files, func(f *file, _ int) string { return path.Dir(f.id) })
				alike = append(alike, fmt.Sprintf("%q in %s", files[0].runs[0].Hardware.Value, examples(folders)))
			}
		}
	}
	if alike != nil {
		a.ask("Which of these are one machine? Give each folder a rule with its hardware: %s", strings.Join(alike, "; "))
	}
}

// commonFolder returns a pattern for the deepest folder that holds all the files.
func commonFolder(files []*file) string {
	common := files[0].parts[:len(files[0].parts)-1]
	for _, f := range files {
		for len(common) >= len(f.parts) || !slices.Equal(common, f.parts[:len(common)]) {
			common = common[:len(common)-1]
		}
	}
	return path.Join(path.Join(common...), "**")
}
