package suggest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// A shape is the rows of all sheets that have the same figures, which therefore mean the same.
type shape struct {
	sheet
	members []*sheet
	// requests marks rows that are single requests.
	requests bool
}

func filesOf(sheets []*sheet) []*file {
	return lo.Uniq(lo.Map(sheets, func(s *sheet, _ int) *file { return s.file }))
}

// data proposes maps for the data files.
func (a *analysis) data() []rule { return a.maps(false) }

// documents proposes maps for the tables of documents. Data comes first, so where they would make the config long, it asks.
func (a *analysis) documents() []rule {
	rules, config := a.maps(true), a.config.Clone()
	_ = addRules(rules...)(config) // Trying them reports it.
	if len(rules) == 0 || config.Len()+2*fewQuestions <= readableLines || lo.EveryBy(a.results, (*file).isProse) {
		return rules
	}
	samples := lo.FlatMap(rules, func(r rule, _ int) []string { return r.match })
	a.ask(confirm("These documents have speeds that no data file has. Map their tables too?", len(rules), addAnswered(rules...), samples...))
	return nil
}

// maps returns the rules for the unmapped tables of results, in the documents or in the other files.
func (a *analysis) maps(documents bool) []rule {
	var all, ready []*sheet
	files := lo.Filter(a.files, func(f *file, _ int) bool { return f.unmapped && f.isDocument() == documents })
	a.findSheets(files)
	for _, f := range files {
		all = append(all, lo.Filter(f.sheets, func(s *sheet, _ int) bool { return s.aboutInference() })...)
	}
	ownNames := map[string]string{}
	for _, m := range yamltext.Pairs(yamltext.Member(a.config.Root, "metrics")) {
		ownNames[m.Key] = cmp.Or(yamltext.Member(m.Value, "title").Value, blank)
	}
	for _, members := range lo.PartitionBy(a.withoutRepeats(all, documents), (*sheet).signature) {
		sh := pool(members)
		sh.interpret()
		sh.nameOwnFigures(ownNames)
		for _, s := range members {
			s.shape = sh
		}
		if !a.askForUnit(sh) {
			ready = append(ready, members...)
		}
	}
	return a.mapRules(filesOf(ready))
}

// signature is equal for the sheets of one shape. Data files may differ in their other columns, but
// a document's tables are told apart by those.
func (s *sheet) signature() string {
	headers := lo.FilterMap(s.columns, func(c *column, _ int) (string, bool) { return c.header, c.name.Figure() || s.file.isDocument() })
	if !slices.ContainsFunc(s.columns, func(c *column) bool { return c.name.Figure() }) {
		headers = append(headers, lo.FirstOrEmpty(s.titles).Text)
	}
	return fmt.Sprint(s.rows, headers, s.file.runs != nil, s.file.isDocument() && s.namesLoad())
}

// pool returns one sheet with the rows of several.
func pool(members []*sheet) *shape {
	first := members[max(0, slices.IndexFunc(members, (*sheet).namesLoad))]
	sh := &shape{sheet: sheet{file: first.file, rows: first.rows, titles: first.titles}, members: members}
	for _, s := range members {
		size := min(s.size, max(0, pooledRows-sh.size))
		for _, c := range s.columns {
			to := sh.column(c.header, c.name)
			to.label, to.unit = to.label || c.label, cmp.Or(to.unit, c.unit)
			to.cells, to.numbers = append(to.cells, c.cells[:size]...), append(to.numbers, c.numbers[:size]...)
		}
		sh.grow(size)
	}
	return sh
}

// askForUnit asks for the unit of the times of requests, and reports whether it had to. Their map waits for the answer.
func (a *analysis) askForUnit(sh *shape) bool {
	open := lo.Filter(sh.columns, func(c *column, _ int) bool { return c.field != "" && c.timeKind() != "" && len(c.units()) > 1 })
	if !sh.requests || len(open) == 0 {
		return false
	}
	files := filesOf(sh.members)
	a.ask(Question{
		Text:    "The rows of " + examples(ids(files)) + " are requests. In which unit are their times?",
		Samples: lo.Map(open, func(c *column, _ int) string { return c.header + " " + c.texts()[0] }),
		Options: []string{"s", "ms"}, weight: len(files),
		record: func(unit string) edit {
			for _, c := range open {
				c.provenUnit = unit
			}
			return addAnswered(a.mapRules(files)...)
		},
	})
	return true
}

var notInName = regexp.MustCompile(`[^a-z0-9_]`)

// nameOwnFigures names a shape's own figures. Holders has what each name stands for so far: data files share
// one for a header, but the tables of documents may mean different things by it.
func (sh *shape) nameOwnFigures(holders map[string]string) {
	for _, c := range lo.Filter(sh.columns, func(c *column, _ int) bool { return c.own != nil }) {
		title := yamltext.Member(c.own, "title").Value
		base := "own_" + notInName.ReplaceAllString(names.Header(title).Key, "")
		base = strings.ReplaceAll(strings.TrimRight(base[:min(len(base), 50)], "_"), "__", "_")
		if c.field = base; sh.file.isDocument() {
			title += sh.signature()
		}
		for n := 2; cmp.Or(holders[c.field], title) != title; n++ {
			c.field = fmt.Sprint(base, "_", n)
		}
		holders[c.field] = title
	}
}

// heading returns the field or the pattern that the headings of a file's tables give, if the rows need it: a model,
// a card or an engine, or else a setting that tells the same rows apart.
func (sh *shape) heading(s *sheet) string {
	var headings, rows []string
	for _, o := range s.file.sheets {
		if title, _ := lo.Find(o.titles, func(t grid.Title) bool { return !t.Sentence }); o.shape == sh {
			headings, rows = append(headings, title.Text), append(rows, o.columns[0].texts()...)
		}
	}
	titles := grid.NamesFirst(s.titles)
	for i, title := range titles {
		m := nameAndSetup.FindStringSubmatch(title.Text)
		fits := func(nearer grid.Title) bool { return strings.Contains(nearer.Text, m[2]) } // Its words would become the model.
		if m != nil && names.FieldOf(m[1:2]) == schema.FieldModel && !sh.gives(schema.FieldModel) && !slices.ContainsFunc(titles[:i], fits) {
			return "{model}" + m[2] + "{settings.section}"
		}
	}
	name := names.FieldOf(headings)
	sized := func(text string) bool {
		return names.Size(text).Parameters > 0 && len(strings.Fields(text)) <= 5 && !strings.Contains(text, ",")
	}
	if 2*lo.CountBy(headings, sized) > len(headings) {
		name = schema.FieldModel
	}
	switch {
	case slices.Contains(headings, ""):
	case name != "" && !sh.gives(name):
		return name
	case len(lo.Uniq(headings)) > 1 && len(lo.Uniq(rows)) < len(rows):
		return schema.SettingPrefix + "section"
	}
	return ""
}

// nameAndSetup has groups for the name and the separator of a title such as "Heron-8B: long prompts".
var nameAndSetup = regexp.MustCompile(`^(.+?)( [—–-] |: ).`)

func (sh *shape) gives(name string) bool {
	return slices.ContainsFunc(sh.columns, func(c *column) bool { return c.field == name || strings.Contains(c.pattern, "{"+name+"}") })
}
