package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// scrubArchive removes home folders from all the text that is published, and addresses
// from all that the owner did not write for the site. It runs last,
// so that sidecars, notes and acceptances match names as the files spell them.
// Facts and the values of settings were scrubbed earlier, as runs are grouped by them.
func scrubArchive(a *schema.Archive) {
	// New names are numbered in the order of the runs, so only the search for them is parallel.
	private := make([][]*string, len(a.Files))
	parallel.Each(a.Files, func(i int, f *schema.File) { private[i] = scrubFile(f) })
	s := scrubber{renamed: map[string]string{}, taken: map[string]int{}, ids: map[string]string{}}
	scrubHomes(&a.Config.Title, &a.Config.Description, &a.Config.Repository.URL, &a.Theme.Footer.Data)
	for i, f := range a.Files {
		for _, r := range f.Runs {
			s.run(r)
		}
		s.name(private[i]...)
	}
	for _, r := range a.Runs {
		s.reference(&r.DuplicateOf, &r.SupersededBy, &r.Remeasures)
		for i := range r.Forms {
			s.reference(&r.Forms[i].ID)
			scrubPointer(&r.Forms[i].Source.Pointer)
		}
	}
	for _, study := range a.Studies {
		s.study(study)
	}
	for i := range a.Machines {
		scrubHomes(&a.Machines[i].Name)
		scrubDetails(a.Machines[i].Spec)
	}
	for i := range a.Notes {
		note := &a.Notes[i]
		scrubHomes(&note.Markdown)
		s.reference(&note.Subject)
		if note.Page == "study" {
			s.name(&note.Subject)
		}
	}
	s.findings(a.Findings)
}

// scrubFile scrubs the free text of a file and its runs, and returns the names in their figures that are private.
func scrubFile(f *schema.File) (private []*string) {
	scrubHomes(&f.Credit.Publisher, &f.Credit.Source, &f.Credit.Licence)
	scrubAll(f.Notes)
	scrubDetails(f.Definitions)
	for _, r := range f.Runs {
		scrubText(&r.Label, &r.StatusText, &r.Failure.Text, &r.ModelSize.Type, &r.Date.Spelling, &r.Workload.Ramp.Strategy)
		scrubPointer(&r.Source.Pointer)
		private = append(private, scrubMetrics(r.Metrics)...)
		for i := range r.Requests {
			scrubText(&r.Requests[i].Label)
			scrubPointer(&r.Requests[i].Pointer)
		}
		scrubGates(r.Gates)
		scrubDetails(r.Details)
		for i := range r.Notes {
			scrubHomes(&r.Notes[i]) // entry.resolve took the addresses from those of the file.
		}
	}
	return private
}

func scrubMetrics(metrics []schema.Metric) (private []*string) {
	var harmless [2]string // Figures that follow each other mostly have one case and suite.
	for i := range metrics {
		m := &metrics[i]
		scrubText(&m.Formula)
		scrubPointer(&m.Pointer)
		if [2]string{m.Case, m.Suite} == harmless || scrubbed(m.Case) == m.Case && scrubbed(m.Suite) == m.Suite {
			harmless = [2]string{m.Case, m.Suite}
		} else {
			private = append(private, &m.Case, &m.Suite)
		}
	}
	return private
}

// hideHosts replaces the addresses in the facts and settings that files state by "host A"
// and so on, which keep runs apart. It follows the aliases, by which an owner names a host.
func hideHosts(outputs []*format.Output) {
	hosts := map[string]string{}
	standIn := func(address string) string {
		if hosts[address] == "" {
			hosts[address] = "host " + letters(len(hosts))
		}
		return hosts[address]
	}
	hide := func(name *string, from schema.Origin) {
		if from == schema.FromFile && scrubbed(*name) != *name {
			*name = secret.ReplaceAddresses(*name, standIn)
		}
	}
	for _, out := range outputs {
		for _, d := range out.Drafts {
			for _, field := range schema.SetupFields() {
				f := field.Fact(d.Run)
				hide(&f.Value, f.From)
				hide(&f.Spelling, schema.FromFile)
			}
			for i := range d.Devices {
				hide(&d.Devices[i].Kind, d.Accelerator.From)
			}
			for i := range d.Settings {
				hide(&d.Settings[i].Value, d.Settings[i].From)
			}
		}
		for i := range out.Machines {
			hide(&out.Machines[i].Name, schema.FromFile)
		}
	}
}

// A scrubber renames identifiers consistently, and keeps different ones apart.
type scrubber struct {
	// renamed maps a name to its replacement, and taken counts the uses of each scrubbed text.
	renamed map[string]string
	taken   map[string]int
	// ids maps the id of each renamed run to its new id.
	ids map[string]string
}

func (s *scrubber) name(all ...*string) {
	for _, name := range all {
		clean := scrubbed(*name)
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
		*id = cmp.Or(s.ids[*id], *id)
	}
}

func (s *scrubber) run(r *schema.Run) {
	key := r.Key
	if s.name(&r.Key); r.Key != key {
		id := strings.TrimSuffix(r.ID, key) + r.Key
		s.ids[r.ID], r.ID = id, id
	}
	s.name(&r.Study, &r.Arm, &r.Workload.Suite, &r.Workload.Dataset)
	scrubText(&r.Remeasures)
	for i := range r.Settings {
		setting := &r.Settings[i]
		old := setting.Name
		if s.name(&setting.Name); setting.Name == old {
			continue
		}
		for lo.CountBy(r.Settings, func(other schema.Setting) bool { return other.Name == setting.Name }) > 1 {
			setting.Name += " (2)" // Another was spelled so from the start.
		}
		for j := range r.Stated {
			if r.Stated[j].Field == schema.SettingPrefix+old {
				r.Stated[j].Field = schema.SettingPrefix + setting.Name
			}
		}
	}
	if len(s.renamed) > 0 {
		slices.SortFunc(r.Settings, func(a, b schema.Setting) int { return strings.Compare(a.Name, b.Name) })
	}
}

func (s *scrubber) study(study *schema.Study) {
	s.name(&study.ID, &study.Baseline)
	scrubHomes(&study.Title)
	scrubAll(study.Notes)
	scrubDetails(study.Details)
	for _, arm := range study.Arms {
		s.name(&arm.Name)
		s.name(scrubMetrics(arm.Metrics)...)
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
	var pairs []string
	for _, id := range slices.SortedFunc(maps.Keys(s.ids), func(a, b string) int { return len(b) - len(a) }) {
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
		scrubText(&f.Message, &f.Remedy)
		scrubHomes(&f.Accepted)
		s.reference(&f.Run)
		for j := range f.Related {
			s.reference(&f.Related[j])
		}
		scrubAll(f.Fields)
	}
}

// scrubbed returns a text without home folders and addresses.
func scrubbed(text string) string {
	if !hasAny(text, pathMarks) {
		return text
	}
	return scrubbedOnce(text)
}

var scrubbedOnce = names.Memo(func(text string) string { return secret.ScrubAddresses(secret.ScrubHomes(text)) })

// Every home folder and address has one of pathMarks. In a JSON Pointer it has one of keyMarks.
var (
	pathMarks = &[256]bool{'/': true, '\\': true, '%': true, '.': true, ':': true}
	keyMarks  = &[256]bool{'~': true, '\\': true, '%': true, '.': true, ':': true}
)

// hasAny is strings.ContainsAny, which builds its set anew for each of an archive's million short texts.
func hasAny(text string, set *[256]bool) bool {
	for i := range len(text) {
		if set[text[i]] {
			return true
		}
	}
	return false
}

func scrubText(texts ...*string) {
	for _, text := range texts {
		*text = scrubbed(*text)
	}
}

// scrubHomes is for what the owner wrote for the site, whose links are meant.
func scrubHomes(texts ...*string) {
	for _, text := range texts {
		*text = secret.ScrubHomes(*text)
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

// scrubPointer cuts a JSON Pointer before a key that holds a home folder or an address.
// What is left still resolves, to the enclosing object.
func scrubPointer(pointer *string) {
	if !hasAny(*pointer, keyMarks) {
		return
	}
	start := 0
	for token := range strings.SplitSeq(*pointer, "/") {
		if hasAny(token, keyMarks) && isPrivateToken(token) {
			*pointer = (*pointer)[:max(0, start-1)]
			return
		}
		start += len(token) + 1
	}
}

var isPrivateToken = names.Memo(func(token string) bool {
	key := tree.Unescape(token)
	return scrubbed(key) != key
})
