package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands       = map[schema.Level]string{schema.Error: "error", schema.Warning: "warning", schema.Note: "notice"}
)

// GitHubShows is how many annotations of each level GitHub shows for one step.
// The others appear only in the log.
const GitHubShows = 10

// GitHub writes a workflow command for each finding that is not accepted, which
// GitHub Actions shows as an annotation. Those in Focus come first, so that older ones cannot use up GitHubShows.
func (r *Report) GitHub(w io.Writer) error {
	// Among the new, the first of each rule and file leads, so that a fault repeated in every row does not hide the others.
	var first, repeats, old []*schema.Finding
	seen := map[[2]string]bool{}
	for _, f := range r.open() {
		switch key := [2]string{f.File, string(f.Rule)}; {
		case r.Focus == nil || !r.Focus(f):
			old = append(old, f)
		case seen[key]:
			repeats = append(repeats, f)
		default:
			first, seen[key] = append(first, f), true
		}
	}
	out := bufio.NewWriter(w)
	for _, f := range slices.Concat(first, repeats, old) {
		fmt.Fprintf(out, "::%s file=%s,line=%d,title=%s::%s\n", commands[f.Level],
			plain.Line(escapeProperty.Replace(r.path(f))), max(1, f.Line), f.Rule,
			plain.Line(escapeData.Replace(sentence(f)+"\n"+f.Remedy)))
	}
	return out.Flush()
}
