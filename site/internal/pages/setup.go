package pages

import (
	"cmp"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// setup lists what was measured, marking what the result file itself did not say.
func (p *page) setup(r *schema.Run) ui.HTML {
	pairs := make([]ui.HTML, 0, 16)
	var unknown []string
	fact := func(name string, f *schema.Fact, body ui.HTML) {
		if f.Value == "" {
			unknown = append(unknown, name)
			return
		}
		if !strings.EqualFold(f.Spelling, f.Value) && name != "date" && (name != compare.Version && name != compare.Backend || f.Spelling != r.Engine.Spelling) {
			body += ui.Small(ui.If("“%s”", ui.Text(f.Spelling)))
		}
		pairs = append(pairs, ui.Pair(ui.Text(name), origin(f.From)+body))
	}
	for i, f := range compare.Facts(r) {
		switch name := compare.FactNames[i]; {
		case name == compare.Hardware && f.Value == "":
			pairs = append(pairs, ui.Pair("hardware", p.link(byMachine.path(""), "unknown")))
		case name == compare.Model && f.Value == "":
			pairs = append(pairs, ui.Pair("model", p.link(byModel.path(""), "unknown")))
		case name == compare.Hardware:
			fact(name, f, p.sideLink(byMachine, r))
		case name == compare.Model:
			fact(name, f, p.sideLink(byModel, r))
		case name == compare.Accelerator:
			fact(name, f, ui.Text(cmp.Or(p.accelerator(r), f.Value)))
		case name == compare.Engine && f.Value == "" && f.Spelling != "":
			pairs = append(pairs, ui.Pair("engine", ui.F("not recorded<small>“%s”</small>", ui.Text(f.Spelling))))
		default:
			fact(name, f, ui.Text(f.Value))
		}
	}
	pairs = append(pairs, settingPairs(r.Settings), ui.Pair("workload", workloadText(r)))
	fact("date", &r.Date, ui.Name(strings.Replace(r.Date.Value, "T", " ", 1)))
	return ui.Pairs(append(pairs, p.provenance(r), ui.Pair("not recorded", ui.Text(strings.Join(unknown, ", "))))...)
}

// settingPairs gives each setting a line or, where there are many, a few words.
func settingPairs(settings []schema.Setting) ui.HTML {
	const many, most = 8, 200
	parts := make([]ui.HTML, 0, len(settings))
	for _, s := range first(settings, most) {
		if name := ui.Name(show.Factor(s.Name)); len(settings) > many {
			parts = append(parts, ui.F("<span>%s <b>%s</b>%s</span>", name, ui.Name(s.Value), origin(s.From)))
		} else {
			parts = append(parts, ui.Pair(name, origin(s.From)+ui.Name(s.Value)))
		}
	}
	if len(settings) > many {
		return ui.Pair("settings", ui.F(`<p class="settings">%s</p>`, ui.Join(" ", parts...)))
	}
	return ui.Join("", parts...)
}

func origin(from schema.Origin) ui.HTML {
	if from == schema.FromFile {
		return ""
	}
	return ui.F(`<span class="tag side" title="Stated by the archive's owner, not by the result file">%s</span>`, ui.Text(from.String()))
}

func workloadText(r *schema.Run) ui.HTML {
	text := ui.Name(compare.WorkloadOf(r).String())
	if r.Workload.Stated {
		text = origin(schema.FromSidecar) + text
	}
	if r.Workload.Measured && r.Workload.Suite == "" {
		text += ui.Small("lengths are rounded measured averages")
	}
	return text
}

func (p *page) provenance(r *schema.Run) ui.HTML {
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
	return ui.Pair("label", ui.Text(r.Label)) + ui.Pair("status given", status) + ui.Pair("study", study) +
		ui.Pair("source", p.sourceLink(r.Source.File, r.Source.Line)+ui.Small(ui.Join(" ", ui.Text(r.Source.Format), ui.Text(r.Source.Pointer)))) + ui.Pair("credit", credit)
}
