package report

import (
	"cmp"
	"fmt"
	"io"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/gaps"
)

// jsonGap has null for what is unknown or does not apply.
type jsonGap struct {
	Run        *string  `json:"run"`
	Hardware   *string  `json:"hardware"`
	Model      *string  `json:"model"`
	Reason     string   `json:"reason"`
	Fields     []string `json:"fields"`
	Command    string   `json:"command"`
	Measure    *string  `json:"measure"`
	Score      int      `json:"score"`
	Answered   bool     `json:"answered"`
	AnsweredBy *string  `json:"answered_by"`
}

func gapData(g gaps.Gap, _ int) jsonGap {
	return jsonGap{idOrNull(g.Run), orNull(g.Hardware), orNull(g.Model), g.Reason, g.Fields, g.Command, orNull(g.Measure),
		g.Score, g.Answered, idOrNull(g.AnsweredBy)}
}

// Gaps writes gaps as a numbered list, in which each command has a line to itself, or as JSON.
func Gaps(w io.Writer, list []gaps.Gap, format string) error {
	if format == "json" {
		return writeJSON(w, &map[string][]jsonGap{"gaps": lo.Map(list, gapData)})
	}
	d := newDocument(format)
	for i, g := range list {
		next := d.code(g.Command)
		title := d.code(cmp.Or(g.Model, "unknown model") + " on " + cmp.Or(g.Hardware, "unknown hardware"))
		if g.Run != nil {
			title = d.code(g.Run.ID) + ": " + title
		}
		if g.Answered {
			next = "Answered by " + d.code(g.AnsweredBy.ID) + "."
		}
		d.add(fmt.Sprintf("%d. %s", i+1, d.item(3, title, d.escape(g.Reason), d.code(g.Measure), next)))
	}
	return d.write(w)
}
