package preview

import (
	"fmt"
	"maps"
	"path"
	"slices"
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

// Check returns a line for each file that was read only in part, and for each that has fewer runs than in an
// earlier call: one that is cut between two rows still parses. Paths start with dir. It fails for a file that had
// runs, and now has an error or other data in their place, as JSON that became {}. The last good site should then stay.
func (l *Losses) Check(archive *schema.Archive, dir string) (lost string, err error) {
	runs, isData := map[string]int{}, map[string]bool{}
	for _, o := range archive.Others {
		runs[o.Path], isData[o.Path] = 0, o.Kind == schema.FileData
	}
	for _, f := range archive.Files {
		runs[f.Path] = len(f.Runs)
	}
	var text strings.Builder
	for _, f := range archive.Findings {
		switch now, present := runs[f.File]; {
		case f.Accepted != "":
		case (f.Level == schema.Error || isData[f.File]) && present && now == 0 && l.most[f.File] > 0:
			return "", fmt.Errorf("%s had %s, and has none now: %s", f.File, plain.Count(l.most[f.File], "run"), f.Message)
		case f.Rule == schema.RuleIncomplete && f.Run == "":
			fmt.Fprintln(&text, plain.Line(fmt.Sprintf("%s:%d: %s. %s", path.Join(dir, f.File), max(1, f.Line), f.Message, f.Remedy)))
		}
	}
	for _, file := range slices.Sorted(maps.Keys(runs)) {
		if now, most := runs[file], l.most[file]; now < most {
			fmt.Fprintf(&text, "%s: %s fewer than earlier in this preview: %s of %s\n",
				plain.Line(path.Join(dir, file)), plain.Count(most-now, "run"), plain.Int(now), plain.Int(most))
			runs[file] = most
		}
	}
	l.most = runs
	return text.String(), nil
}
