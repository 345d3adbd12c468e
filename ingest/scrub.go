package ingest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// scrubArchive removes home folders from all the text that is published. It runs
// last, so that sidecars, notes and acceptances match names as the files spell them.
// Facts and the values of settings were scrubbed earlier, as runs are grouped by them.
func scrubArchive(a *schema.Archive) {
	s := scrubber{renamed: map[string]string{}, taken: map[string]int{}, ids: map[string]string{}}
	scrubText(&a.Config.Title, &a.Config.Description, &a.Config.Repository.URL)
	for _, r := range a.Runs {
		s.run(r)
	}
	for _, r := range a.Runs {
		s.reference(&r.DuplicateOf, &r.SupersededBy, &r.Remeasures)
		for i := range r.Forms {
			s.reference(&r.Forms[i].ID)
			scrubPointer(&r.Forms[i].Source.Pointer)
		}
	}
	for _, f := range a.Files {
		scrubText(&f.Credit.Publisher, &f.Credit.Source, &f.Credit.Licence)
		scrubAll(f.Notes)
		scrubDetails(f.Definitions)
	}
	for _, study := range a.Studies {
		s.study(study)
	}
	for i := range a.Machines {
		scrubText(&a.Machines[i].Name)
		scrubDetails(a.Machines[i].Spec)
	}
	for i := range a.Notes {
		note := &a.Notes[i]
		scrubText(&note.Markdown)
		s.reference(&note.Subject)
		if note.Page == "study" {
			s.name(&note.Subject)
		}
	}
	s.findings(a.Findings)
}

// A scrubber renames identifiers consistently, and keeps different ones apart.
type scrubber struct {
	// renamed maps a name to its replacement, and taken counts the uses of each scrubbed text.
	renamed map[string]string
	taken   map[string]int
	// ids maps the id of each renamed run to its new id, and oldIDs lists them.
	ids    map[string]string
	oldIDs []string
}

func (s *scrubber) name(all ...*string) {
	for _, name := range all {
		if *name == "" {
			continue
		}
		clean := secret.ScrubHomes(*name)
		if clean == *name {
			continue
		}
		if s.renamed[*name] == "" {
			if s.taken[clean]++; s.taken[clean] > 1 {
				clean = fmt.Sprintf("%s (%d)", clean, s.taken[clean])
			}
			s.renamed[*name] = clean
		}
		*name = s.renamed[*name]
	}
}

// reference updates the ids of renamed runs.
func (s *scrubber) reference(ids ...*string) {
	for _, id := range ids {
		if renamed, ok := s.ids[*id]; ok {
			*id = renamed
		}
	}
}

func (s *scrubber) run(r *schema.Run) {
	key := r.Key
	if s.name(&r.Key); r.Key != key {
		id := strings.TrimSuffix(r.ID, key) + r.Key
		s.ids[r.ID], s.oldIDs, r.ID = id, append(s.oldIDs, r.ID), id
	}
	s.name(&r.Study, &r.Arm, &r.Workload.Suite, &r.Workload.Dataset)
	scrubText(&r.Label, &r.StatusText, &r.Failure.Text, &r.ModelSize.Type, &r.Remeasures)
	scrubPointer(&r.Source.Pointer)
	s.settings(r)
	s.metrics(r.Metrics)
	for i := range r.Requests {
		scrubText(&r.Requests[i].Label)
		scrubPointer(&r.Requests[i].Pointer)
	}
	scrubGates(r.Gates)
	scrubDetails(r.Details)
	scrubAll(r.Notes)
}

func (s *scrubber) settings(r *schema.Run) {
	for i := range r.Settings {
		setting := &r.Settings[i]
		old := setting.Name
		if s.name(&setting.Name); setting.Name == old {
			continue
		}
		for j := range r.Stated {
			if r.Stated[j].Field == schema.SettingField(old).Name {
				r.Stated[j].Field = schema.SettingField(setting.Name).Name
			}
		}
	}
	if len(s.renamed) > 0 {
		slices.SortFunc(r.Settings, func(a, b schema.Setting) int { return strings.Compare(a.Name, b.Name) })
	}
}

func (s *scrubber) metrics(metrics []schema.Metric) {
	for i := range metrics {
		m := &metrics[i]
		s.name(&m.Case, &m.Suite)
		scrubText(&m.Formula)
		scrubPointer(&m.Pointer)
	}
}

func (s *scrubber) study(study *schema.Study) {
	s.name(&study.ID, &study.Baseline)
	scrubText(&study.Title)
	scrubAll(study.Notes)
	scrubDetails(study.Details)
	for _, arm := range study.Arms {
		s.name(&arm.Name)
		s.metrics(arm.Metrics)
		scrubGates(arm.Gates)
		scrubDetails(arm.Details)
	}
	for i := range study.Claims {
		claim := &study.Claims[i]
		s.reference(&claim.Run, &claim.Against)
		scrubText(&claim.Note)
		scrubPointer(&claim.Source.Pointer)
	}
}

func (s *scrubber) findings(findings []schema.Finding) {
	// Longer ids go first, as one may start with another.
	slices.SortStableFunc(s.oldIDs, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, id := range s.oldIDs {
		pairs = append(pairs, id, s.ids[id])
	}
	ids := strings.NewReplacer(pairs...)
	for i := range findings {
		f := &findings[i]
		if pairs != nil {
			f.Message, f.Remedy = ids.Replace(f.Message), ids.Replace(f.Remedy)
		}
		pointer := f.Pointer
		if scrubPointer(&f.Pointer); f.Pointer != pointer {
			f.Message = strings.ReplaceAll(f.Message, pointer, f.Pointer+"/…")
		}
		scrubText(&f.Message, &f.Remedy, &f.Accepted)
		s.reference(&f.Run)
		for j := range f.Related {
			s.reference(&f.Related[j])
		}
		scrubAll(f.Fields)
	}
}

func scrubText(texts ...*string) {
	for _, text := range texts {
		if *text != "" {
			*text = secret.ScrubHomes(*text)
		}
	}
}

func scrubAll(texts []string) {
	for i := range texts {
		scrubText(&texts[i])
	}
}

func scrubDetails(details []schema.Detail) {
	for i := range details {
		scrubText(&details[i].Name, &details[i].Value)
		scrubPointer(&details[i].Pointer)
	}
}

func scrubGates(gates []schema.Gate) {
	for i := range gates {
		scrubText(&gates[i].Name, &gates[i].Observed)
		scrubPointer(&gates[i].Pointer)
	}
}

var unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")

// scrubPointer cuts a JSON Pointer before a key that holds a home folder. What is
// left still resolves, to the enclosing object.
func scrubPointer(pointer *string) {
	if strings.IndexByte(*pointer, '~') < 0 && strings.IndexByte(*pointer, '\\') < 0 {
		return
	}
	start := 0
	for token := range strings.SplitSeq(*pointer, "/") {
		if strings.ContainsFunc(token, func(c rune) bool { return c == '~' || c == '\\' || c == '%' }) && holdsHome(token) {
			*pointer = (*pointer)[:max(0, start-1)]
			return
		}
		start += len(token) + 1
	}
}

// holdsHome reports whether a token of a pointer holds a home folder.
var holdsHome = names.Memo(func(token string) bool {
	key := unescapeToken.Replace(token)
	return secret.ScrubHomes(key) != key
})
