package report

import (
	"io"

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

// JSON writes the findings for programs. Paths are relative to the archive, and
// accepted findings stand in a list of their own.
func (r *Report) JSON(w io.Writer) error {
	var doc struct {
		Runs     int           `json:"runs"`
		Files    int           `json:"files"`
		Counts   Counts        `json:"counts"`
		Findings []jsonFinding `json:"findings"`
		Accepted []jsonFinding `json:"accepted"`
	}
	doc.Runs, doc.Files, doc.Counts = r.Runs, r.Files, r.Counts()
	for _, f := range r.Findings {
		entry := jsonFinding{
			f.Rule, f.Level, f.File, f.Pointer, orNull(f.Line), orNull(f.Run), f.Related, f.Fields, f.Message, f.Remedy, f.Accepted,
		}
		if f.Accepted == "" {
			doc.Findings = append(doc.Findings, entry)
		} else {
			doc.Accepted = append(doc.Accepted, entry)
		}
	}
	return writeJSON(w, &doc)
}
