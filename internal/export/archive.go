package export

import (
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

func (e *encoder) study(s *schema.Study) {
	e.key("id").text(s.ID)
	e.key("url").text(layout.StudyURL(s.ID))
	e.key("title").text(s.Title)
	e.key("baseline").textOrNull(s.Baseline)
	objects(e.key("arms"), s.Arms, e.arm)
	objects(e.key("claims"), s.Claims, e.claim)
	objects(e.key("details"), s.Details, e.detail)
	values(e.key("notes"), s.Notes, e.text)
}

func (e *encoder) arm(a *schema.Arm) {
	e.key("name").text(a.Name)
	e.key("file").text(a.File)
	objects(e.key("metrics"), a.Metrics, e.metric)
	objects(e.key("gates"), a.Gates, e.gate)
	objects(e.key("details"), a.Details, e.detail)
}

func (e *encoder) claim(c schema.Claim) {
	e.key("run").textOrNull(c.Run)
	e.key("against").textOrNull(c.Against)
	e.key("metric").text(c.Metric)
	e.key("stat").text(c.Stat)
	e.key("speedup").number(c.Speedup)
	if c.Value != 0 {
		e.key("value").number(c.Value)
		e.key("reference").number(c.Reference)
	}
	e.key("headline").boolean(c.Headline)
	e.key("note").textOrNull(c.Note)
	e.source(c.Source)
}

func (e *encoder) file(f *schema.File) {
	e.key("file").text(f.Path)
	e.key("format").text(f.Format)
	e.key("runs").integer(len(f.Runs))
	e.key("publisher").textOrNull(f.Credit.Publisher)
	e.key("source").textOrNull(f.Credit.Source)
	e.key("licence").textOrNull(f.Credit.Licence)
	e.key("redacted").boolean(f.Redacted)
	objects(e.key("definitions"), f.Definitions, e.detail)
	values(e.key("notes"), f.Notes, e.text)
}

func (e *encoder) otherFile(o schema.OtherFile) {
	e.key("file").text(o.Path)
	e.key("kind").text(string(o.Kind))
	e.key("linked").boolean(o.Linked)
}

func (e *encoder) machine(m schema.Machine) {
	e.key("name").text(m.Name)
	objects(e.key("spec"), m.Spec, e.detail)
}
