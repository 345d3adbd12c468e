package suggest

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

var (
	summaryName = regexp.MustCompile(`(?i)summary|readme|report`)
	// resultExtension matches the extensions of results and sidecars, which no pattern may ignore as a whole.
	resultExtension = regexp.MustCompile(`(?i)^\.(jsonl?|ndjson|[ct]sv|xlsx|gz|ya?ml|log|txt|out|md)$`)
)

// telemetry links the logs that belong to no run yet.
func (a *analysis) telemetry() {
	unlinked := lo.Filter(a.archive.Others, func(o schema.OtherFile, _ int) bool { return !o.Linked && o.Link != "" })
	groups := lo.PartitionBy(unlinked, func(o schema.OtherFile) string { return o.Link })
	for _, logs := range groups {
		match := commonFolder(lo.Map(logs, func(o schema.OtherFile, _ int) *file { return newFile(layout.ID(o.Path), nil) }))
		a.Rules = append(a.Rules, Rule{Match: match, Facts: []string{"telemetry: " + strconv.Quote(logs[0].Link)},
			Evidence: plain.Count(len(logs), "telemetry log") + ", named like the results beside them"})
	}
}

// summarises reports whether a file seems to repeat the results beside or below it.
func (a *analysis) summarises(id string) bool {
	prefix := stem(id) + "-"
	if summaryName.MatchString(path.Base(id)) {
		prefix = strings.TrimSuffix(id, path.Base(id))
	}
	return slices.ContainsFunc(a.files, func(f *file) bool { return f.id != id && strings.HasPrefix(f.id, prefix) })
}

// tables proposes maps for the tables that no reader takes, and returns the ids of
// the files that should be ignored, each with the reason.
func (a *analysis) tables() map[string]string {
	// Like files share one finding, so a file without its own may still be unwanted.
	reported, accepted := map[string]bool{}, map[string]bool{}
	for _, f := range a.archive.Findings {
		accepted[f.File] = accepted[f.File] || f.Accepted != ""
		reported[f.File] = reported[f.File] || f.Accepted == "" && (f.Rule == schema.RuleUnknownFormat || f.Blocks() && f.Rule != schema.RuleSecret)
	}
	unwanted := map[string]string{}
	const repeats = "a summary of the results beside it"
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
	for _, other := range a.archive.Others {
		switch id := layout.ID(other.Path); {
		case accepted[other.Path] && !reported[other.Path] || a.config.maps(id):
		case other.Kind == schema.FileTable && (summaries[path.Base(id)] || a.summarises(id)):
			unwanted[id] = repeats
		case other.Kind == schema.FileTable:
			a.mapTable(other.Path)
		case slices.Contains([]string{".md", ".csv", ".tsv"}, path.Ext(id)) && !a.summarises(id) && a.isMappable(other.Path):
			a.mapTable(other.Path)
		case other.Kind == schema.FileText && a.namedLikeResult(id):
		case other.Kind == schema.FileData || other.Kind == schema.FileText:
			unwanted[id] = "no reader finds results there"
		}
	}
	return unwanted
}

// namedLikeResult reports whether a file is named after a model, as the results of
// its kind beside it are. It is then a test that went wrong, and should stay in sight.
func (a *analysis) namedLikeResult(id string) bool {
	model, _, _ := strings.Cut(path.Base(id), "__")
	return slices.ContainsFunc(a.files, func(f *file) bool {
		return f.model == model && path.Ext(f.id) == path.Ext(id) && path.Dir(f.id) == path.Dir(id)
	})
}

func (a *analysis) isMappable(name string) bool {
	lines, _ := ingest.ProposeMap(a.read(name))
	return len(lines) > 0
}

func (a *analysis) mapTable(name string) {
	id := layout.ID(name)
	lines, questions := ingest.ProposeMap(a.read(name))
	if len(lines) > 0 {
		a.Rules = append(a.Rules, Rule{Match: anchored(strings.Split(pathmatch.Escape(id), "/")), Block: lines, Evidence: "from the headers and headings of its tables"})
	} else if len(questions) == 0 {
		questions = []string{"What do its columns hold? Map them with `columns`, or list the file under ignore."}
	}
	for _, q := range questions {
		a.ask("%s: %s", id, q)
	}
}

// nameForms lists the patterns that fit a name, by its start or its end.
func nameForms(name string) []string {
	forms := []string{pathmatch.Escape(name)}
	for i := 1; i < len(name)-1; i++ {
		if !strings.ContainsRune("-_.", rune(name[i])) {
			continue
		}
		if !resultExtension.MatchString(name[i:]) {
			forms = append(forms, "*"+pathmatch.Escape(name[i:]))
		}
		forms = append(forms, pathmatch.Escape(name[:i+1])+"*")
	}
	return forms
}

// ignoreForms lists the patterns that would ignore a file, narrow ones first.
func ignoreForms(id string) []string {
	forms := append(nameForms(path.Base(id)), "/"+pathmatch.Escape(id), cousins(id))
	for dir := path.Dir(id); dir != "."; dir = path.Dir(dir) {
		forms = append(forms, pathmatch.Escape(dir)+"/**")
	}
	return forms
}

// cousins returns a pattern for the files of the same name in the folders beside a file's.
func cousins(id string) string {
	if path.Dir(id) == "." {
		return "/" + pathmatch.Escape(id)
	}
	return path.Join(pathmatch.Escape(path.Dir(path.Dir(id))), "*", pathmatch.Escape(path.Base(id)))
}

// ignore covers the unwanted files with few patterns, of which none fits another file.
func (a *analysis) ignore(unwanted map[string]string) {
	if len(unwanted) == 0 {
		return
	}
	taken := a.wantedForms(unwanted)
	var forms []string
	covers := map[string][]string{}
	ids := lo.Keys(unwanted)
	slices.Sort(ids)
	for _, id := range ids {
		for _, form := range ignoreForms(id) {
			if !taken[form] {
				forms, covers[form] = append(forms, form), append(covers[form], id)
			}
		}
	}
	forms = lo.Uniq(forms)
	for len(forms) > 0 {
		best := slices.MaxFunc(forms, func(x, y string) int { return cmp.Compare(len(covers[x]), len(covers[y])) })
		files := covers[best]
		a.Ignore = append(a.Ignore, Ignore{best, plain.Count(len(files), "file") + ": " + unwanted[files[0]]})
		done := lo.Keyify(files)
		forms = slices.DeleteFunc(forms, func(form string) bool {
			covers[form] = lo.Reject(covers[form], func(id string, _ int) bool { return lo.HasKey(done, id) })
			return len(covers[form]) == 0
		})
	}
}

// wantedForms returns the patterns that fit a file to keep, or one of its folders.
func (a *analysis) wantedForms(unwanted map[string]string) map[string]bool {
	paths := lo.Map(a.archive.Files, func(f *schema.File, _ int) string { return f.Path })
	for _, other := range a.archive.Others {
		if slices.Contains([]schema.FileKind{schema.FileTelemetry, schema.FileTable, schema.FileBroken}, other.Kind) {
			paths = append(paths, other.Path)
		}
	}
	taken, parts := map[string]bool{layout.Results + "/**": true}, map[string]bool{}
	for _, name := range paths {
		id := layout.ID(name)
		if unwanted[id] != "" {
			continue
		}
		for dir := path.Dir(id); dir != "."; dir = path.Dir(dir) {
			taken[pathmatch.Escape(dir)+"/**"] = true
		}
		taken[cousins(id)] = true
		for part := range strings.SplitSeq(id, "/") {
			parts[part] = true
		}
	}
	for part := range parts {
		for _, form := range nameForms(part) {
			taken[form] = true
		}
	}
	return taken
}
