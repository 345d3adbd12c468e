package ingest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func rows(t *testing.T, file string) []any {
	return follow(decoded(t, content(t, file)), "/runs").([]any)
}

func levels(findings []schema.Finding) (all []schema.Level) {
	for _, f := range findings {
		all = append(all, f.Level)
	}
	return slices.Compact(all)
}

func TestDuplicatesAreFoundFromMeasurements(t *testing.T) {
	a := files{"s.json": edited(t, homelab, edits{"/runs/78/duplicate_of": nil, "/runs/79/duplicate_of": nil})}.load(t)
	same(t, "pairs", a.duplicates(), []string{"s.json/run-79=s.json/run-45", "s.json/run-80=s.json/run-46"})
	same(t, "levels", levels(a.findings(schema.RuleDuplicate)), []schema.Level{schema.Warning})
}

func TestCopiedFileIsAnError(t *testing.T) {
	for _, file := range []string{homelab, record, sweep, matrix} {
		a := files{"a.json": content(t, file), "b.json": edited(t, file, nil)}.load(t)
		for _, r := range a.Files[1].Runs {
			if !strings.HasPrefix(r.DuplicateOf, "a.json/") {
				t.Errorf("%s: %s is a duplicate of %q", file, r.ID, r.DuplicateOf)
			}
		}
		if f := a.Findings[0]; f.Rule != schema.RuleDuplicate || f.Level != schema.Error || f.File != "b.json" || a.Blocked() {
			t.Errorf("%s: the first finding is %+v", file, f)
		}
	}
}

func TestRelabelledOrTrimmedRowIsADuplicate(t *testing.T) {
	row := rows(t, ledger)[0].(map[string]any)
	row["id"], row["hardware"], row["model_family"], row["suite"] = "other", "Laptop", "Stork-3B", "other"
	for _, dropped := range []string{"", "groups", "summary"} {
		delete(row, dropped)
		a := files{"a.json": content(t, ledger), "b.json": edited(t, ledger, edits{"/runs": []any{row}})}.load(t)
		same(t, "without "+dropped, a.duplicates(), []string{"b.json/other=a.json/r1"})
		same(t, "level", a.only(schema.RuleDuplicate).Level, schema.Error)
	}
}

func TestOneRoundedFigureIsNoEvidence(t *testing.T) {
	row := func(id string) any {
		return map[string]any{"id": id, "status": "complete", "decode": 42.1, "quality": 90}
	}
	a := files{
		"a.json": edited(t, ledger, edits{"/runs": []any{row("x"), row("y")}}),
		"b.json": edited(t, ledger, edits{"/runs": []any{row("z")}}),
	}.load(t)
	same(t, "pairs", a.duplicates(), nil)
}

func TestCarriedOverRowsAreOneNote(t *testing.T) {
	// The later snapshot sorts first, and the filtered one has the same date.
	later := edited(t, homelab, edits{"/snapshot": "2026-12-01", "/runs": append(rows(t, homelab), rows(t, ledger)[0])})
	filtered := edited(t, homelab, edits{"/runs": rows(t, homelab)[99:112]})
	for name, want := range map[string]struct {
		text string
		rows int
	}{"a.json": {later, 129}, "z.json": {filtered, 13}} {
		a := files{"m.json": content(t, homelab), name: want.text}.load(t)
		var about []schema.Finding
		for _, f := range a.Findings {
			if f.File == name && !strings.HasSuffix(f.Run, "/r1") {
				about = append(about, f)
			}
		}
		if len(about) != 1 || about[0].Level != schema.Note || len(about[0].Related) != want.rows {
			t.Fatalf("%s: got %+v", name, about)
		}
		same(t, name, a.run(name+"/run-101").DuplicateOf, "m.json/run-101")
		same(t, "duplicates", len(a.duplicates()), want.rows+2)
	}
}

func TestDeclaredOriginalWins(t *testing.T) {
	for _, target := range []string{"b.json", "results/b.json", "b.json/a1b2c3"} {
		a := files{
			"results/a.json": content(t, record), "results/b.json": content(t, record),
			"results/a.json.meta.yaml": "duplicate_of: " + target,
		}.load(t)
		same(t, target, a.duplicates(), []string{"a.json/a1b2c3=b.json/a1b2c3"})
		same(t, "level", a.only(schema.RuleDuplicate).Level, schema.Warning)
	}
}

// another returns a sound record with other measurements.
func another(t *testing.T, id string, decode float64, supersedes ...string) string {
	metric := map[string]any{"name": "decode_tps", "scope": "per_person", "statistic": "median", "value": decode}
	return edited(t, record, edits{"/id": id, "/requests": nil, "/metrics": []any{metric}, "/history/supersedes": supersedes})
}

func TestOneIDWithTwoContents(t *testing.T) {
	f := files{"a.json": content(t, record), "b.json": another(t, "a1b2c3", 9)}.load(t).only(schema.RuleDuplicate)
	same(t, "finding", []any{f.Level, f.Run, f.Related}, []any{schema.Error, "b.json/a1b2c3", []string{"a.json/a1b2c3"}})
	mentions(t, f.Message, "different measurements")
}

func TestRepeatedRowIDKeepsBothRows(t *testing.T) {
	a := files{"a.json": edited(t, ledger, edits{"/runs/1/id": "r1"})}.load(t)
	same(t, "the second", a.only(schema.RuleDuplicate).Run, a.Runs[1].ID)
	same(t, "its key", a.Runs[1].Key, "r1~2")
}

func TestSupersedes(t *testing.T) {
	a := files{"a.json": another(t, "new", 9, "old"), "b.json": another(t, "old", 8)}.load(t)
	same(t, "a correction", []any{a.run("old").SupersededBy, a.run("new").Counts(), len(a.findings(schema.RuleDuplicate))}, []any{"a.json/new", true, 0})

	a = files{"a.json": another(t, "old", 9), "b.json": another(t, "new", 9, "old")}.load(t)
	same(t, "a correction with equal figures counts", a.run("new").Counts(), true)

	a = files{"a.json": content(t, sweep), "b.json": content(t, ledger), "b.json.meta.yaml": "supersedes: a.json"}.load(t)
	same(t, "a whole file", a.run("b/eager").SupersededBy, "b.json/r1")
	same(t, "its failed run is no longer reported", a.flagged(schema.RuleIncomplete), nil)

	mentions(t, files{"a.json": another(t, "new", 9, "lost")}.load(t).only(schema.RuleDuplicate).Message, `"lost"`, "missing")

	f := files{"a.json": another(t, "x", 9, "y"), "b.json": another(t, "y", 8, "x")}.load(t).only(schema.RuleDuplicate)
	mentions(t, f.Message+string(f.Level), "cycle", "error")
}
