package suggest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// paths proposes rules for the facts that paths name and files lack. Where the two disagree, it asks.
func (a *analysis) paths() []rule {
	for _, f := range a.results {
		f.copyRuns()
	}
	described := a.descriptions()
	byFile := make([][]reading, len(a.results))
	parallel.Each(a.results, func(i int, f *file) { byFile[i] = a.read(f) })
	all := slices.Concat(byFile...)
	for _, r := range all {
		if r.field != schema.FieldDate && r.file.contradicts(r.value) {
			r.file.restore(r.at) // Until the owner has answered, it may be what tells runs apart.
		}
	}
	for _, fd := range schema.SetupFields() {
		// A folder may have the start of a name, as that of a fine-tune's base.
		a.askAboutDispute(fd, lo.Filter(all, func(r reading, _ int) bool {
			own, inPath := letters(valueOf(r.file.runs[0], fd)), letters(r.text)
			return r.field == fd.Name && (own == inPath || !strings.HasPrefix(own, inPath))
		}))
	}
	byNames := a.state(all, byName)
	proved := a.state(a.provenNumbers(), byArithmetic)
	return slices.Concat(a.variants(), proved, byNames, described, a.telemetry()) // Those that were found first win.
}

var numberedWord = regexp.MustCompile(`([A-Za-z]+)[-_=]?([1-9]\d{0,8})(?:$|[^\d.A-Za-z])`)

// provenNumbers reads a word of the owner's own, such as ctx4096, as a part of the workload, which the log of a crash may
// lack. Its number must equal what the other files state, at two values or more.
func (a *analysis) provenNumbers() (proved []reading) {
	var all []reading
	fields := []string{schema.FieldDepth, schema.FieldInputTokens, schema.FieldOutputTokens, schema.FieldConcurrency}
	for _, f := range a.results {
		for part, text := range f.unread {
			for _, at := range numberedWord.FindAllStringSubmatchIndex(text, -1) {
				for _, name := range fields {
					all = append(all, reading{f, value{name, text[at[4]:at[5]]}, span{part, at[2], at[5]}, span{part, at[4], at[5]}})
				}
			}
		}
	}
	meaning := func(r reading) value { return value{r.field, strings.TrimSuffix(r.file.text(r.at), r.text)} }
	for _, same := range lo.PartitionBy(all, meaning) {
		stated, open := lo.FilterReject(same, func(r reading, _ int) bool { return !r.file.lacks(r.field) })
		varies := slices.ContainsFunc(stated, func(r reading) bool { return r.text != stated[0].text })
		if len(open) > 0 && varies && !slices.ContainsFunc(stated, func(r reading) bool { return r.file.differs(r.value) }) {
			proved = append(proved, same...)
		}
	}
	return proved
}

// letters reduces a name to its letters and digits.
var letters = names.Memo(grid.Letters)

// state proposes the rules for some readings, and gives the runs their values.
func (a *analysis) state(wanted []reading, ground string) []rule {
	rules, left := a.factRules(wanted, false, ground)
	if left := lo.Without(left, minorFields...); len(left) > 0 {
		a.ask(Question{Text: "Paths give these in too many ways for a few rules. Can you capture them by hand?", Samples: left})
	}
	for _, r := range wanted {
		if !slices.Contains(left, r.field) {
			r.file.fill(r.value)
		}
	}
	return rules
}

// telemetry links the logs of GPU samples that are named like the results beside them.
func (a *analysis) telemetry() (rules []rule) {
	unlinked := lo.Filter(a.archive.Others, func(o schema.OtherFile, _ int) bool { return !o.Linked && o.Link != "" })
	for _, logs := range lo.PartitionBy(unlinked, func(o schema.OtherFile) string { return o.Link }) {
		folder := layout.CommonFolder(lo.Map(logs, func(o schema.OtherFile, _ int) string { return a.archive.Config.ID(o.Path) }))
		rules = append(rules, rule{
			match:  []string{path.Join(pathmatch.Escape(folder), "**")},
			keys:   []yamltext.Pair{yamltext.Text("telemetry", logs[0].Link)},
			ground: byName + ", for " + plain.Count(len(logs), "log") + " of GPU samples",
		})
	}
	return rules
}

// descriptions takes the machine and the engine from files such as meta.json, for the results in their folders.
func (a *analysis) descriptions() []rule {
	described, sources := map[string][]value{}, []string{}
	for _, o := range a.archive.Others {
		if o.Kind != schema.FileDescription {
			continue
		}
		if facts := describe(a.sample(o.Path, o.Encoding)); len(facts) > 0 {
			described[path.Dir(o.Path)], sources = facts, append(sources, path.Base(o.Path))
		}
	}
	var wanted []reading
	for _, f := range a.results {
		for _, v := range described[path.Dir(f.path)] {
			wanted = append(wanted, reading{file: f, value: v})
		}
	}
	return a.state(wanted, "stated by "+examples(sources))
}

// Describes reports whether a description states a fact that would become a rule.
func Describes(description []byte) bool { return len(describe(description)) > 0 }

// describe reads the facts among the top-level strings of a JSON or YAML file.
func describe(text []byte) (facts []value) {
	doc, err := yamltext.Parse(string(text))
	if err != nil {
		return nil
	}
	for _, p := range yamltext.Pairs(doc.Root) {
		text, engines := secret.ScrubHomes(names.Clean(p.Value.Value)), names.Engines.Find(p.Key)
		switch name := names.Header(p.Key).Fact; {
		case text == "" || p.Value.Tag != "!!str":
		case name == schema.FieldEngine, name == schema.FieldHardware && p.Key != "system":
			facts = append(facts, value{name, text})
			if card, counted := names.CardIn(text); counted {
				facts = append(facts, value{schema.FieldAccelerator, card})
			}
		case engines != nil && strings.Contains(p.Key, "version"):
			engine := names.Engine(p.Key[engines[0][0]:engines[0][1]])
			facts = append(facts, value{schema.FieldEngine, engine}, value{schema.FieldEngineVersion, text})
		}
	}
	return lo.UniqBy(facts, func(v value) string { return v.field })
}
