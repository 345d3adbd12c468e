package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/plain"
)

// Gaps writes gaps as a numbered list, in text or Markdown, or as JSON.
func Gaps(out io.Writer, list []gaps.Gap, format string) error {
	if format == "json" {
		return gapsJSON(out, list)
	}
	quote := plain.Line
	if format == "markdown" {
		quote = plain.Code
	}
	w := bufio.NewWriter(out)
	for i, g := range list {
		number, next := fmt.Sprintf("%d. ", i+1), quote(g.Command)
		title := quote(cmp.Or(g.Model, "unknown model") + " on " + cmp.Or(g.Hardware, "unknown hardware"))
		if g.Run != nil {
			title = quote(g.Run.ID) + ": " + title
		}
		if g.Answered {
			next = "Answered by " + quote(g.AnsweredBy.ID) + "."
		}
		if format == "text" { // Each command has a line to itself.
			lines := lo.Compact([]string{title, plain.Line(g.Reason), plain.Line(g.Measure), next})
			fmt.Fprintf(w, "%s%s\n\n", number, strings.Join(lines, "\n   "))
			continue
		}
		if g.Measure != "" && !g.Answered {
			next = quote(g.Measure) + ", then " + next
		}
		fmt.Fprintf(w, "%s%s. %s\\\n%*s%s\n", number, title, escapeMarkdown(g.Reason), len(number), "", next)
	}
	return w.Flush()
}

// gapsJSON writes null for what is unknown or does not apply.
func gapsJSON(out io.Writer, list []gaps.Gap) error {
	type entry struct {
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

	var document struct {
		Gaps []entry `json:"gaps"`
	}
	for _, g := range list {
		e := entry{
			Hardware: orNull(g.Hardware), Model: orNull(g.Model), Reason: g.Reason, Fields: g.Fields,
			Command: g.Command, Measure: orNull(g.Measure), Score: g.Score, Answered: g.Answered,
		}
		if g.Run != nil {
			e.Run = &g.Run.ID
		}
		if g.Answered {
			e.AnsweredBy = &g.AnsweredBy.ID
		}
		document.Gaps = append(document.Gaps, e)
	}
	return writeJSON(out, &document)
}
