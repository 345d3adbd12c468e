package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// repeatedID reports a row whose id an earlier row of its file has.
func repeatedID(rep *report, d *format.Draft) {
	if d.OwnID == "" || d.OwnID == d.Key {
		return
	}
	f := rep.add(d.Run, schema.RuleDuplicate, schema.Warning,
		fmt.Sprintf("an earlier row has the id %q too, so this one is called %s", plain.Shorten(d.OwnID, 80), plain.Shorten(d.Key, 90)),
		"Nothing, if both rows are meant: each counts.")
	f.Related = []string{d.From.ID + "/" + d.OwnID}
}

// A carriedRow is a row that a snapshot repeats from an earlier one.
type carriedRow struct{ row, earlier *format.Draft }

// duplicates marks each measurement that occurs in the archive again, so that
// it counts once.
func duplicates(rep *report, refs *references) {
	m := match(refs.drafts)
	named := m.joinStated(refs)
	var carried []carriedRow
	for _, class := range m.classes() {
		if len(class) == 1 && class[0].Declared != "" {
			target := plain.Shorten(secret.ScrubHomes(class[0].Declared), 120)
			rep.add(class[0].Run, schema.RuleDuplicate, schema.Warning,
				fmt.Sprintf("declares itself a duplicate of %q, which is not in the archive, so it counts", target),
				"Add the original, or name it with duplicate_of in the sidecar.")
		}
		if len(class) < 2 {
			continue
		}
		sortOriginalFirst(class, named)
		original := class[0]
		firstWithKey, inFile := map[string]*format.Draft{}, map[*format.Output]bool{}
		for _, d := range class {
			earlier := cmp.Or(firstWithKey[d.Key], d)
			if d != original && d.SupersededBy == "" {
				switch d.DuplicateOf = original.ID; {
				case d.OtherForm:
				case m.carriesOver(d.From, earlier.From):
					carried = append(carried, carriedRow{d, earlier})
				default:
					reportDuplicate(rep, d, original, inFile[d.From])
				}
			}
			firstWithKey[d.Key], inFile[d.From] = earlier, true
		}
	}
	reportCarried(rep, carried)
	conflictingIDs(rep, m)
}

// joinStated joins each other form with its test, and each run with the one that it says it
// repeats. It returns the runs that are so named.
func (m *matcher) joinStated(refs *references) map[*format.Draft]bool {
	named := map[*format.Draft]bool{}
	for i, d := range m.drafts {
		id := d.DuplicateOf
		if d.Declared != "" {
			target, file := refs.resolve(d, d.Declared)
			if file != nil {
				target, _ = refs.resolve(d, file.ID+"/"+d.Key)
			}
			if target != nil && target != d {
				named[target], id = true, target.ID
			}
		}
		if id != "" {
			j, _ := refs.place(id)
			m.join(i, j)
		}
	}
	return named
}

// sortOriginalFirst picks the original of one measurement: the one declared, else the fullest
// form, else the first by snapshot date, path and row. A run that was superseded
// comes last, so that a correction with the same figures is the one that counts.
func sortOriginalFirst(class []*format.Draft, named map[*format.Draft]bool) {
	precedence := func(d *format.Draft) int {
		switch {
		case d.OtherForm:
			return 4
		case d.SupersededBy != "":
			return 3
		case d.Declared != "":
			return 2
		case named[d]:
			return 0
		}
		return 1
	}
	slices.SortStableFunc(class, func(a, b *format.Draft) int {
		return cmp.Or(precedence(a)-precedence(b), rankOf(a)-rankOf(b), cmp.Compare(a.From.SnapshotDate, b.From.SnapshotDate))
	})
}

func reportDuplicate(rep *report, d, original *format.Draft, repeatInFile bool) {
	f := rep.add(d.Run, schema.RuleDuplicate, schema.Warning, "repeats the measurements of "+original.ID,
		"Nothing, if that is known: it counts once.")
	f.Cause, f.Related = schema.CauseRepeated, []string{original.ID}
	switch {
	case d.Declared != "":
		f.Cause, f.Message = "", "is declared a duplicate, and counts once as "+original.ID
	case repeatInFile:
	case d.Source.Format != original.Source.Format || d.From.Form != original.From.Form:
		f.Message += ", saved in another form"
	default:
		f.Level, f.Remedy = schema.Error, "Remove the copy, or declare it with duplicate_of in its sidecar."
	}
}

// carriesOver reports whether a file is another snapshot than an earlier one,
// and no plain copy of it.
func (m *matcher) carriesOver(later, earlier *format.Output) bool {
	return later.Snapshot && earlier.Snapshot &&
		(later.SnapshotDate != earlier.SnapshotDate || m.content(later).Hash != m.content(earlier).Hash)
}

// reportCarried gives each snapshot one note, in place of the warnings that its carried rows had before.
func reportCarried(rep *report, carried []carriedRow) {
	quiet := lo.KeyBy(carried, func(c carriedRow) string { return c.row.ID })
	*rep = slices.DeleteFunc(*rep, func(f schema.Finding) bool { return f.Level != schema.Error && lo.HasKey(quiet, f.Run) })
	for _, rows := range lo.PartitionBy(carried, func(c carriedRow) *format.Output { return c.row.From }) {
		message := plain.Count(len(rows), "row") + " carried over from " + rows[0].earlier.From.ID
		if files := lo.UniqBy(rows, func(c carriedRow) *format.Output { return c.earlier.From }); len(files) > 1 {
			message += " and " + plain.Count(len(files)-1, "other snapshot")
		}
		f := rep.add(rows[0].row.Run, schema.RuleDuplicate, schema.Note, message, "Nothing: each row counts once.")
		f.Related = lo.Map(rows, func(c carriedRow, _ int) string { return c.earlier.ID })
	}
}

// conflictingIDs reports an id that should name one record everywhere, and has
// two contents.
func conflictingIDs(rep *report, m *matcher) {
	first := map[[2]string]int{}
	for i, d := range m.drafts {
		if !d.Global || d.SupersededBy != "" {
			continue
		}
		key := [2]string{d.Source.Format, d.OwnID}
		j, seen := first[key]
		if !seen {
			first[key] = i
		} else if other := m.drafts[j]; m.root(i) != m.root(j) && other.From != d.From {
			d.DuplicateOf = cmp.Or(d.DuplicateOf, other.ID)
			f := rep.add(d.Run, schema.RuleDuplicate, schema.Error, "has the same id as "+other.ID+", but different measurements",
				"Say with supersedes in a sidecar which is right, or list the other under ignore in benchbook.yaml.")
			f.Cause, f.Related = schema.CauseSameID, []string{other.ID}
		}
	}
}
