package suggest

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

var (
	// gpuWord has groups for a count before the card, the card, and a count after it.
	gpuWord = word(`(?:(\d{1,2})x[-_ ]?)?(rtx[-_ ]?(?:pro[-_ ]?|a)?\d{4}(?:[-_ ]?ti)?|pro[-_ ]?6000|[345]0[6-9]0(?:ti)?|(?:rx[-_ ]?)?[679]\d[07]0[-_ ]?xtx?|` +
		`(?:g?[hb][123]00|[av]100|[ah]800|h20|r9700|gb10|a10g|a40|l40s?|mi\d{2,3}x?)(?:[-_ ]?(?:sxm|pcie|nvl))?|m[1-5][-_ ]?(?:pro|max|ultra))(?:[-_ ]?x[-_ ]?(\d{1,2}))?`)
	// filler matches the words before a machine's name in that of a folder.
	filler = regexp.MustCompile(`(?i)^((bench(mark)?s?|results?|runs?|logs?)[-_])+`)
	// computerWord matches what people name a machine after, other than its GPU.
	computerWord = word(`ryzen|threadripper|epyc|xeon|laptop|desktop|workstation|macbook|mac[-_ ]?(?:mini|studio|pro)|nuc|jetson|raspberry|rig\d*|(?:machine|host|node|pc)[-_]?\d+`)
	// experimentWord marks a folder as that of a test, whatever machine it mentions.
	experimentWord = word(`baseline|sweep|rerun|smoke|sanity|vs`)
	cardParts      = regexp.MustCompile(`^(RTX|RX|M[1-5])?[-_ ]?(PRO)?[-_ ]?(.*?)[-_ ]?(TI|XTX?|SXM|PCIE|NVL|MAX|ULTRA)?$`)
)

// cardName spells a card that a path names, and reports whether a machine usually has just one.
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

// gpus names machines after the outermost part of the path that names a GPU, and
// states the GPU itself where its count is known.
func (a *analysis) gpus() {
	var hardware, cards []reading
	from, uncounted := a.gpuLevel(), map[string][]string{}
	byGPU := lo.MapValues(a.byFolder, func(files []*file, _ string) bool {
		return 2*lo.CountBy(files, func(f *file) bool { return namesGPU(f.unread[len(f.folders())]) }) > len(files)
	})
	for _, f := range a.files {
		i := slices.IndexFunc(f.unread[from:], namesGPU)
		if i < 0 {
			continue
		}
		i += from
		at := gpuWord.find(f.unread[i])
		group := func(n int) string { return f.parts[i][max(at[2*n], 0):max(at[2*n+1], 0)] }
		s := span{i, at[2], at[3]}
		if i < len(f.folders()) {
			s = f.machineFolder(i)
		} else if _, err := strconv.Atoi(f.text(s)); err == nil && !byGPU[path.Dir(f.id)] {
			continue // Among other names, 3090 is a counter or a length.
		}
		f.consume(lo.Ternary(i < len(f.parts)-1, f.whole(i), s))
		hardware = append(hardware, f.captured(s, schema.FieldHardware))
		card, single := cardName(group(3))
		switch count := cmp.Or(group(2), group(4), f.parallelGPUs()); {
		case !f.lacks(schema.FieldAccelerator):
		case count != "" || single:
			r := f.constant(s, value{schema.FieldAccelerator, lo.Ternary(count == "", card, count+" × "+card)})
			r.name = f.parallelism
			cards = append(cards, r)
		default:
			uncounted[card] = append(uncounted[card], f.id)
		}
	}
	hardware = append(hardware, a.siblingFolders(hardware)...)
	// Where some files name their machine, only the owner can tell whether the rest share it.
	named := lo.FilterSliceToMap(hardware, func(r reading) (string, bool, bool) {
		return r.values[0].text, true, !r.file.lacks(schema.FieldHardware)
	})
	a.adopt(lo.Reject(hardware, func(r reading, _ int) bool { return named[r.values[0].text] }))
	a.adopt(cards)
	for _, card := range slices.Sorted(maps.Keys(uncounted)) {
		a.askForRule("How many "+card+" did the runs use?", uncounted[card], "accelerator: COUNT × "+card)
	}
}

// machineFolder spans a folder's name without words such as "results".
func (f *file) machineFolder(part int) span {
	return span{part, len(filler.FindString(f.parts[part])), len(f.parts[part])}
}

// siblingFolders reads results_x as a machine too, where it lies beside results_h100.
func (a *analysis) siblingFolders(known []reading) (more []reading) {
	prefix := func(f *file, part int) string { return f.dir(part) + "/" + filler.FindString(f.parts[part]) }
	prefixes := lo.FilterSliceToMap(known, func(r reading) (string, bool, bool) {
		return prefix(r.file, r.part), true, r.part < len(r.file.folders()) && filler.MatchString(r.file.parts[r.part])
	})
	if len(prefixes) == 0 {
		return nil
	}
	done := lo.KeyBy(known, func(r reading) *file { return r.file })
	for _, f := range a.files {
		for i, folder := range f.folders() {
			if s := f.machineFolder(i); prefixes[prefix(f, i)] && !lo.HasKey(done, f) && f.unread[i] == folder && s.start < s.end {
				f.consume(f.whole(i))
				more = append(more, f.captured(s, schema.FieldHardware))
				break
			}
		}
	}
	return more
}

// computers names machines after folders such as "laptop", where the files name none, or
// one that is found outside the folder too: two machines may have the same parts.
func (a *analysis) computers() {
	var readings []reading
	from, places := a.sharedFolders(), map[string][]string{}
	for _, f := range a.files {
		place, machine := "", f.runs[0].Hardware.Value
		if i := from + slices.IndexFunc(f.unread[from:len(f.folders())], namesComputer); i >= from {
			place, readings = f.parts[i], append(readings, f.captured(f.machineFolder(i), schema.FieldHardware))
		}
		places[machine] = lo.Union(places[machine], []string{place})
	}
	ownersName := func(r reading) bool {
		run := r.file.runs[0]
		return run.Hardware.Value != "" && !run.OtherForm && !namedByParts(run)
	}
	unclear := func(r reading) bool {
		return r.file.lacks(schema.FieldHardware) || len(places[r.file.runs[0].Hardware.Value]) > 1
	}
	folders := lo.PartitionBy(readings, func(r reading) string { return r.values[0].text })
	readings = lo.Flatten(lo.Filter(folders, func(folder []reading, _ int) bool { return lo.NoneBy(folder, ownersName) && lo.SomeBy(folder, unclear) }))
	for _, r := range readings {
		r.file.consume(r.file.whole(r.part))
	}
	a.adopt(readings, "the folder seems to name a machine")
}

func namesComputer(part string) bool {
	return computerWord.find(part) != nil && experimentWord.find(part) == nil
}

// sharedFolders counts the folders that hold all the files.
func (a *analysis) sharedFolders() int { return strings.Count(commonFolder(a.sortedIDs), "/") }

// gpuLevel returns the first part of the paths to look for a GPU in. The folders
// that hold all the files count only if no other part names one.
func (a *analysis) gpuLevel() int {
	shared := a.sharedFolders()
	return lo.Ternary(slices.ContainsFunc(a.files, func(f *file) bool { return slices.ContainsFunc(f.unread[shared:], namesGPU) }), shared, 0)
}

// namesGPU reports whether a part of a path names one kind of GPU. One that names several is a comparison.
func namesGPU(part string) bool {
	card := func(text string) string {
		at := gpuWord.find(text)
		name, _ := cardName(text[at[6]:at[7]])
		return name
	}
	return gpuWord.find(part) != nil && !gpuWord.several(part, card)
}

// parallelGPUs returns how many GPUs the file's parallelism takes, or "".
func (f *file) parallelGPUs() string {
	tensor, known := field(tensorParallel).Number(f.runs[0])
	if !known || len(f.values(tensorParallel)) > 1 {
		return ""
	}
	data, _ := field(dataParallel).Number(f.runs[0])
	pipeline, _ := schema.SettingField(schema.SettingPipelineParallel).Number(f.runs[0])
	return strconv.Itoa(int(tensor * max(data, 1) * max(pipeline, 1)))
}
