package export

import (
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

type study struct {
	ID       string   `json:"id"`
	URL      string   `json:"url"`
	Title    string   `json:"title"`
	Baseline *string  `json:"baseline"`
	Arms     []arm    `json:"arms"`
	Claims   []claim  `json:"claims"`
	Details  []detail `json:"details"`
	Notes    []string `json:"notes"`
}

func newStudy(s *schema.Study) study {
	return study{
		ID: s.ID, URL: layout.StudyURL(s.ID), Title: s.Title, Baseline: orNull(s.Baseline), Notes: s.Notes,
		Arms: convertAll(s.Arms, newArm), Claims: convertAll(s.Claims, newClaim), Details: convertAll(s.Details, newDetail),
	}
}

type arm struct {
	Name    string   `json:"name"`
	File    string   `json:"file"`
	Metrics []metric `json:"metrics"`
	Gates   []gate   `json:"gates"`
	Details []detail `json:"details"`
}

func newArm(a *schema.Arm) arm {
	return arm{a.Name, a.File, newMetrics(a.Metrics), convertAll(a.Gates, newGate), convertAll(a.Details, newDetail)}
}

type claim struct {
	Run       *string `json:"run"`
	Against   *string `json:"against"`
	Metric    string  `json:"metric"`
	Stat      string  `json:"stat"`
	Speedup   number  `json:"speedup"`
	Value     *number `json:"value,omitzero"`
	Reference *number `json:"reference,omitzero"`
	Headline  bool    `json:"headline"`
	Note      *string `json:"note"`
	Source    source  `json:"source"`
}

func newClaim(c schema.Claim) claim {
	out := claim{
		Run: orNull(c.Run), Against: orNull(c.Against), Metric: c.Metric, Stat: c.Stat, Speedup: number(c.Speedup),
		Headline: c.Headline, Note: orNull(c.Note), Source: newSource(c.Source),
	}
	if c.Value != 0 {
		out.Value, out.Reference = new(number(c.Value)), new(number(c.Reference))
	}
	return out
}

type file struct {
	File        string   `json:"file"`
	Format      string   `json:"format"`
	Runs        int      `json:"runs"`
	Publisher   *string  `json:"publisher"`
	Source      *string  `json:"source"`
	Licence     *string  `json:"licence"`
	Redacted    bool     `json:"redacted"`
	Definitions []detail `json:"definitions"`
	Notes       []string `json:"notes"`
}

func newFile(f *schema.File) file {
	return file{
		File: f.Path, Format: f.Format, Runs: len(f.Runs),
		Publisher: orNull(f.Credit.Publisher), Source: orNull(f.Credit.Source), Licence: orNull(f.Credit.Licence),
		Redacted: f.Redacted, Definitions: convertAll(f.Definitions, newDetail), Notes: f.Notes,
	}
}

type machine struct {
	Name string   `json:"name"`
	Spec []detail `json:"spec"`
}

func newMachine(m schema.Machine) machine { return machine{m.Name, convertAll(m.Spec, newDetail)} }
