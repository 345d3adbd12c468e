package suggest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

var summaryName = regexp.MustCompile(`(?i)summary|readme|report`)

// telemetry links the logs that belong to no run yet.
func (a *analysis) telemetry() {
	unlinked := lo.Filter(a.archive.Others, func(o schema.OtherFile, _ int) bool { return !o.Linked && o.Link != "" })
	groups := lo.PartitionBy(unlinked, func(o schema.OtherFile) string { return o.Link })
	for _, logs := range groups {
		match := commonFolder(lo.Map(logs, func(o schema.OtherFile, _ int) string { return layout.ID(o.Path) }))
		a.rules = append(a.rules, rule{match: match, facts: []value{{"telemetry", logs[0].Link}}, evidence: plain.Count(len(logs), "log") + " of GPU samples"})
	}
}

// summarises reports whether a file seems to repeat the results beside or below it.
func (a *analysis) summarises(id string) bool {
	prefix := stem(id) + "-"
	if summaryName.MatchString(path.Base(id)) {
		prefix = strings.TrimSuffix(id, path.Base(id))
	}
	first, _ := slices.BinarySearch(a.sortedIDs, prefix)
	return slices.ContainsFunc(lo.Slice(a.sortedIDs, first, first+2), func(other string) bool { return other != id && strings.HasPrefix(other, prefix) })
}

// tables proposes maps for the tables that no reader takes, and returns the ids of
// the files that should be ignored, each with the reason.
func (a *analysis) tables() map[string]string {
	// Files of one kind share a finding, so a file without its own may still be unwanted.
	reported, accepted := map[string]bool{}, map[string]bool{}
	for _, f := range a.archive.Findings {
		accepted[f.File] = accepted[f.File] || f.Accepted != ""
		reported[f.File] = reported[f.File] || f.Accepted == "" && (f.Rule == schema.RuleUnknownFormat || f.Blocks() && f.Rule != schema.RuleSecret)
	}
	unwanted := map[string]string{}
	const repeats = "a summary of other results"
	for _, f := range a.archive.Files {
		if id := layout.ID(f.Path); reported[f.Path] && len(f.Runs) == 0 && summaryName.MatchString(path.Base(id)) && a.summarises(id) {
			unwanted[id] = repeats
		}
	}
	summaries := map[string]bool{} // A summary's name marks it also where its results are missing.
	for _, other := range a.archive.Others {
		if name := path.Base(other.Path); other.Kind == schema.FileTable && !summaryName.MatchString(name) && !summaries[name] {
			summaries[name] = a.summarises(layout.ID(other.Path))
		}
	}
	var proposed []tableMap
	var silent []string
	for _, other := range a.archive.Others {
		switch id := layout.ID(other.Path); {
		case accepted[other.Path] && !reported[other.Path] || a.config.maps(id):
		case other.Kind == schema.FileTable && (summaries[path.Base(id)] || a.summarises(id)):
			unwanted[id] = repeats
		case other.Kind == schema.FileTable:
			proposed = append(proposed, a.proposeMap(other.Path))
		case slices.Contains([]string{".md", ".csv", ".tsv"}, path.Ext(id)) && !a.summarises(id) && len(a.proposeMap(other.Path).lines) > 0:
			proposed = append(proposed, a.proposeMap(other.Path))
		case other.Kind == schema.FileText && a.namedLikeResult(id):
			silent = append(silent, id)
		case other.Kind == schema.FileData || other.Kind == schema.FileText:
			unwanted[id] = "no results found"
		}
	}
	for _, name := range a.partlyRead() {
		proposed = append(proposed, a.proposeMap(name))
	}
	a.mapTables(proposed)
	if len(silent) > 0 {
		a.ask("These logs are named like results, but hold none. To show a test as failed, add under paths:",
			firstFew(lo.Map(silent, func(id string, _ int) string { return ruleToFillIn(onlyFile(id), "status: failed") }))...)
	}
	return unwanted
}

// partlyRead lists the tables that have no map, and speeds that their plain headers do not cover.
func (a *analysis) partlyRead() []string {
	return lo.Uniq(lo.FilterMap(a.archive.Findings, func(f schema.Finding, _ int) (string, bool) {
		return f.File, f.Cause == schema.CauseUnmappedColumns && f.Accepted == ""
	}))
}

// namedLikeResult reports whether a file is named after a model, as the results of
// its kind beside it are. It is then probably a test that failed, and is not ignored.
func (a *analysis) namedLikeResult(id string) bool {
	model, _, _ := strings.Cut(path.Base(id), "__")
	return slices.ContainsFunc(a.byFolder[path.Dir(id)], func(f *file) bool { return f.model == model && path.Ext(f.id) == path.Ext(id) })
}

// maxMaps bounds the kinds of table that one suggestion maps.
const maxMaps = 200

// A tableMap is the map of one file's tables, as lines of YAML, and the questions that it leaves open.
type tableMap struct {
	id               string
	lines, questions []string
}

func (a *analysis) proposeMap(name string) tableMap {
	lines, questions := ingest.ProposeMap(a.read(name))
	if len(lines)+len(questions) == 0 {
		questions = []string{"No header names a figure. Map the columns in a rule, or list the file under ignore."}
	}
	return tableMap{layout.ID(name), lines, questions}
}

// mapTables proposes each map, and asks each question, once for all the files that share it.
func (a *analysis) mapTables(list []tableMap) {
	ids := func(list []tableMap) []string { return lo.Map(list, func(m tableMap, _ int) string { return m.id }) }
	all := a.ids(func(schema.OtherFile) bool { return true })
	most := len(a.rules) + maxMaps
	for _, alike := range lo.PartitionBy(list, func(m tableMap) string { return strings.Join(m.lines, "\n") }) {
		if len(alike[0].lines) == 0 {
			continue
		}
		patterns := []globbed{{onlyFile(alike[0].id), ids(alike)}}
		if len(alike) > 1 {
			patterns = fewGlobs(ids(alike), lo.Without(all, ids(alike)...))
		}
		if len(a.rules) >= most {
			a.ask("There are too many kinds of table to map at once. Run suggest again for the rest.")
			break
		}
		for _, g := range patterns {
			a.rules = append(a.rules, rule{match: g.pattern, block: alike[0].lines, evidence: "from the headers of " + plain.Count(len(g.ids), "file")})
		}
	}
	for _, alike := range lo.PartitionBy(list, func(m tableMap) string { return strings.Join(m.questions, "\n") }) {
		if len(alike[0].questions) > 0 {
			a.aboutTables = append(a.aboutTables, question{"About the tables of " + examples(ids(alike)) + ":", indent(alike[0].questions, 2)})
		}
	}
}

// ids lists the result files, and those of the other files that pass a test.
func (a *analysis) ids(keep func(schema.OtherFile) bool) []string {
	return append(lo.Map(a.archive.Files, func(f *schema.File, _ int) string { return layout.ID(f.Path) }),
		lo.FilterMap(a.archive.Others, func(o schema.OtherFile, _ int) (string, bool) { return layout.ID(o.Path), keep(o) })...)
}

// maxSingleIgnores bounds the patterns that ignore just one file.
const maxSingleIgnores = 100

// ignore proposes patterns for the unwanted files, which map to the reason.
func (a *analysis) ignore(unwanted map[string]string) {
	ids := slices.Sorted(maps.Keys(unwanted))
	wanted := a.ids(func(o schema.OtherFile) bool {
		return o.Kind == schema.FileTelemetry || o.Kind == schema.FileTable || o.Kind == schema.FileBroken
	})
	patterns := fewGlobs(ids, lo.Without(wanted, ids...))
	if single, shared := lo.FilterReject(patterns, func(g globbed, _ int) bool { return len(g.ids) == 1 }); len(single) > maxSingleIgnores {
		patterns = shared
		a.ask("Many files without results share no pattern. Can one under ignore take them all?", examples(lo.Map(single, func(g globbed, _ int) string { return g.ids[0] })))
	}
	for _, g := range patterns {
		a.ignored = append(a.ignored, ignorePattern{g.pattern, plain.Count(len(g.ids), "file") + ": " + unwanted[g.ids[0]]})
	}
}
