package report

import (
	"io"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

type jsonFinding struct {
	Rule     schema.Rule  `json:"rule"`
	Level    schema.Level `json:"level"`
	File     string       `json:"file"`
	Pointer  string       `json:"pointer"`
	Line     *int         `json:"line"`
	Run      *string      `json:"run"`
	Related  []string     `json:"related"`
	Fields   []string     `json:"fields"`
	Message  string       `json:"message"`
	Remedy   string       `json:"remedy"`
	Accepted string       `json:"reason,omitempty"`
}

func findingData(f schema.Finding, _ int) jsonFinding {
	return jsonFinding{f.Rule, f.Level, f.File, f.Pointer, orNull(f.Line), orNull(f.Run),
		f.Related, f.Fields, f.Message, f.Remedy, f.Accepted}
}

// JSON writes the findings for programs. Paths are relative to the archive, and
// accepted findings stand in a list of their own.
func (r *Report) JSON(w io.Writer) error {
	open, accepted := lo.FilterReject(lo.Map(r.Findings, findingData), func(f jsonFinding, _ int) bool { return f.Accepted == "" })
	return writeJSON(w, &struct {
		Runs     int           `json:"runs"`
		Files    int           `json:"files"`
		Counts   Counts        `json:"counts"`
		Findings []jsonFinding `json:"findings"`
		Accepted []jsonFinding `json:"accepted"`
	}{r.Runs, r.Files, r.Counts(), open, accepted})
}
