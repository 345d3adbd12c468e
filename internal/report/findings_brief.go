package report

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A brief report shows this many errors of each rule, and this much of a message.
const (
	briefExamples = 3
	briefMessage  = 160
)

// briefErrors shows the first errors of each rule, one for each file.
func (t textWriter) briefErrors(errors []*schema.Finding) {
	for _, group := range lo.PartitionBy(errors, func(f *schema.Finding) schema.Rule { return f.Rule }) {
		files := lo.UniqBy(group, func(f *schema.Finding) string { return f.File })
		examples := files[:min(len(files), briefExamples)]
		for _, f := range examples {
			fmt.Fprintf(t.out, "%s: %s: %s [%s]\n", t.place(f), t.level(f.Level), shortSentence(f), f.Rule)
		}
		if more := len(group) - len(examples); more > 0 {
			fmt.Fprintf(t.out, "  and %s of this rule, in %s in all; --verbose lists them\n", plain.Count(more, "more error"), plain.Count(len(files), "file"))
		}
		fmt.Fprintf(t.out, "  %s\n", t.paint("2", "→ "+plain.Line(group[0].Remedy)))
	}
	if len(errors) > 0 {
		fmt.Fprintln(t.out)
	}
}

// briefGroup counts the findings of one rule and level, and shows the first.
func (t textWriter) briefGroup(count int, files [][]*schema.Finding) {
	f := files[0][0]
	fmt.Fprintf(t.out, "%s: %s (%s in %s)\n  %s: %s\n", t.level(f.Level), t.paint("1", string(f.Rule)), plain.Int(count), plain.Count(len(files), "file"), t.place(f), shortSentence(f))
}

func shortSentence(f *schema.Finding) string {
	return plain.Shorten(plain.Line(sentence(f)), briefMessage)
}
