package preview

import (
	"fmt"
	"path"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Losses notices what is missing from a site that builds without an error. Its
// zero value is ready to use.
type Losses struct {
	// most is the highest number of runs that each file has had.
	most map[string]int
}

// Describe returns a line for each file that has fewer runs than in an earlier
// call, and for each that was read only in part. A file that is cut between two
// rows still parses, so only its count shows the loss. Paths start with dir.
func (l *Losses) Describe(archive *schema.Archive, dir string) string {
	var text strings.Builder
	most := map[string]int{}
	for _, f := range archive.Files {
		now := len(f.Runs)
		if most[f.Path] = max(now, l.most[f.Path]); now < most[f.Path] {
			fmt.Fprintf(&text, "%s: %s fewer than earlier in this preview: %s of %s\n",
				plain.Line(path.Join(dir, f.Path)), plain.Count(most[f.Path]-now, "run"), plain.Int(now), plain.Int(most[f.Path]))
		}
	}
	l.most = most
	for _, f := range archive.Findings {
		if f.Rule != schema.RuleIncomplete || f.Run != "" || f.Accepted != "" {
			continue
		}
		place := path.Join(dir, f.File)
		if f.Line > 0 {
			place = fmt.Sprintf("%s:%d", place, f.Line)
		}
		fmt.Fprintln(&text, plain.Line(place+": "+f.Message+". "+f.Remedy))
	}
	return text.String()
}
