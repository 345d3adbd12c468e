package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands       = map[schema.Level]string{schema.Error: "error", schema.Warning: "warning", schema.Note: "notice"}
)

// GitHub writes a workflow command for each finding that is not accepted, which
// GitHub Actions shows as an annotation.
func (r *Report) GitHub(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Accepted == "" {
			fmt.Fprintf(out, "::%s file=%s,line=%d,title=%s::%s\n", commands[f.Level],
				plain.Line(escapeProperty.Replace(r.path(f))), max(1, f.Line), f.Rule,
				plain.Line(escapeData.Replace(sentence(f)+"\n"+f.Remedy)))
		}
	}
	return out.Flush()
}
