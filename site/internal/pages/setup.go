package pages

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// setup lists what was measured, and marks what the result file itself did not say.
func (p *page) setup(r *schema.Run) ui.Block {
	terms := make([]ui.Term, 0, 24+len(r.Settings))
	add := func(name string, value ui.HTML) { terms = append(terms, ui.Term{Name: ui.Name(name), Value: value}) }
	var unknown []string
	for _, f := range schema.FactFields() {
		if value := p.factText(r, f); value != "" {
			add(f.Short, p.sourceTag(r, f.Name, f.Fact(r).From)+value)
		} else {
			unknown = append(unknown, f.Short)
		}
	}
	terms = append(terms, p.settingTerms(r)...)
	workload := ui.Name(compare.WorkloadOf(r).String())
	if r.Workload.Measured && r.Workload.Suite == "" {
		workload += ui.Small("lengths are rounded measured averages")
	}
	add("workload", workload)
	for _, f := range schema.WorkloadFields() {
		if s := r.SourceOf(f.Name); s.From != schema.FromFile || s.File != r.Source.File {
			add(strings.ToLower(f.Label), p.sourceTag(r, f.Name, s.From)+ui.Name(f.Text(r)))
		}
	}
	if i := slices.IndexFunc(r.Metrics, func(m schema.Metric) bool { return m.ClockFrom != schema.FromFile }); i >= 0 {
		add("clock", p.sourceTag(r, schema.FieldClock, r.Metrics[i].ClockFrom)+ui.Name(string(r.Metrics[i].Clock)))
	}
	terms = append(terms, p.provenance(r)...)
	add("not recorded", ui.Text(strings.Join(unknown, ", ")))
	return ui.Terms(terms)
}

// factText shows a fact with its original spelling, or is empty if there is
// nothing to show.
func (p *page) factText(r *schema.Run, f schema.Field) ui.HTML {
	fact, text := f.Fact(r), ui.Text(f.Text(r))
	switch f.Name {
	case schema.FieldHardware:
		text = p.link(byMachine.path(f.Text(r)), cmp.Or(text, "unknown"))
	case schema.FieldModel:
		text = p.link(byModel.path(f.Text(r)), cmp.Or(text, "unknown"))
	case schema.FieldAccelerator:
		if text != "" && f.Text(r) != r.Hardware.String() {
			text += ui.If(" (%s)", ui.Text(p.cardsUsed(r)))
		}
	case schema.FieldEngine:
		if text == "" && fact.Spelling != "" {
			text = "not recorded"
		}
	case schema.FieldEngineVersion, schema.FieldBackend:
		if fact.Spelling == r.Engine.Spelling {
			return text
		}
	case schema.FieldDate:
		return ui.Name(strings.Replace(fact.Value, "T", " ", 1))
	}
	if text == "" || strings.EqualFold(fact.Spelling, fact.Value) {
		return text
	}
	return text + ui.Small(ui.If("“%s”", ui.Text(fact.Spelling)))
}

// settingTerms gives each setting a line or, where there are many, a few words.
func (p *page) settingTerms(r *schema.Run) []ui.Term {
	const many = 8
	var terms []ui.Term
	var words []ui.HTML
	for _, s := range r.Settings {
		name, source := ui.Name(show.Factor(s.Name)), p.sourceTag(r, schema.SettingPrefix+s.Name, s.From)
		if len(r.Settings) > many {
			words = append(words, ui.Span("setting", name+" "+ui.Bold(ui.Name(s.Value))+source))
		} else {
			terms = append(terms, ui.Term{Name: name, Value: source + ui.Name(s.Value)})
		}
	}
	return append(terms, ui.Term{Name: "settings", Value: ui.Join(" ", words...)})
}

// sourceTag marks a field that the archive's owner stated, and links to the place.
func (p *page) sourceTag(r *schema.Run, field string, from schema.Origin) ui.HTML {
	s, label := r.SourceOf(field), ui.Text(from.Label())
	where := "Stated in " + s.File
	switch {
	case from == schema.FromFile && s.File == r.Source.File:
		return ""
	case from == schema.FromFile:
		label, where = ui.Name(path.Base(s.File)), where+", another form of this test"
	case s.From != from:
		return ui.SourceTag(label, "Stated by the archive's owner, not by the result file")
	case from == schema.FromPath:
		label += ", " + lineName(s.Line) // One file holds all the rules.
	case s.Line > 0:
		where += ", " + string(lineName(s.Line))
	}
	return ui.SourceTag(ui.External(p.sourceURL(s.File, s.Line), label), where)
}

// failureText gives the cause of a failure, with the source's own words.
func (p *page) failureText(r *schema.Run) ui.HTML {
	text := ui.Text(r.Failure.String())
	if !strings.EqualFold(r.Failure.Text, r.Failure.String()) {
		text += ui.Small(ui.If("“%s”", ui.Text(r.Failure.Text)))
	}
	if from := r.SourceOf(schema.FieldStatus).From; from != schema.FromFile {
		return p.sourceTag(r, schema.FieldStatus, from) + cmp.Or(text, "cause not stated")
	}
	return text
}

// provenance says where a run and its facts came from.
func (p *page) provenance(r *schema.Run) []ui.Term {
	var study, status, credit ui.HTML
	if s := p.studies[r.Study]; s != nil {
		study = p.studyLink(s) + ui.If(", arm %s", ui.Name(r.Arm))
	}
	if r.StatusText != string(r.Status) {
		status = ui.If("“%s”", ui.Name(r.StatusText))
	}
	if f := p.files[r.Source.File]; f != nil {
		credit = ui.Join(", ", ui.Name(f.Credit.Publisher), ui.Name(f.Credit.Licence))
	}
	stated := lo.Uniq(lo.Map(r.Stated, func(s schema.Statement, _ int) ui.HTML { return p.sourceLink(s.File, 0) }))
	return []ui.Term{
		{Name: "label", Value: ui.Text(r.Label)}, {Name: "status given", Value: status}, {Name: "failure", Value: p.failureText(r)},
		{Name: "study", Value: study},
		{Name: "source", Value: p.sourceLink(r.Source.File, r.Source.Line) +
			ui.Small(ui.Join(" ", ui.Text(r.Source.Format), ui.Text(r.Source.Pointer)))},
		{Name: "also saved as", Value: p.formLinks(r)}, {Name: "GPU telemetry", Value: p.telemetryText(r)},
		{Name: "marked facts from", Value: ui.List(stated)}, {Name: "credit", Value: credit},
	}
}

// formLinks links to the other files that hold a run's test.
func (p *page) formLinks(r *schema.Run) ui.HTML {
	return ui.List(lo.Map(r.Forms, func(f schema.Form, _ int) ui.HTML {
		return p.toRun(p.runs[f.ID].Run, ui.Name(path.Base(f.Source.File))+", "+lineName(f.Source.Line))
	}))
}

var telemetryStats = map[string]ui.HTML{schema.StatMean: "mean", schema.StatMax: "peak"}

// telemetryText says what a run's telemetry log gives, and how far that is the run's.
func (p *page) telemetryText(r *schema.Run) ui.HTML {
	t := r.Telemetry
	if t == nil {
		return ""
	}
	var figures []ui.HTML
	for i := range r.Metrics {
		if m := &r.Metrics[i]; m.File == t.File {
			figures = append(figures, ui.Join(" ", telemetryStats[m.Stat], amount(m)))
		}
	}
	log := ui.External(p.sourceURL(t.File, 0), ui.Name(path.Base(t.File)))
	about := ui.F("%s: %s of %s.%s", log, ui.Count(t.Samples, "sample"), ui.Count(t.GPUs, "GPU"), ui.If(" %s", ui.Text(t.Caveat)))
	if t.Caveat != "" && figures != nil {
		about += " These figures are the whole log's, and are not ranked."
	}
	return ui.Join(", ", figures...) + ui.Small(about)
}
