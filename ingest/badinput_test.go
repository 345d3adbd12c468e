package ingest_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

func TestBrokenRowLeavesTheOthers(t *testing.T) {
	text := strings.Replace(content(t, ledger), `"decode": 31.4159`, `"decode": "fast"`, 1)
	a := files{"results/a.json": text}.load(t)
	f := a.only(schema.RuleSchema)
	same(t, "place", []any{f.File, f.Pointer, f.Line}, []any{"results/a.json", "/runs/0/decode", 1 + strings.Count(text[:strings.Index(text, "fast")], "\n")})
	same(t, "message", f.Message, `/runs/0/decode is "fast"; expected number or null`)
	same(t, "runs", []any{len(a.Runs), a.Blocked()}, []any{2, true})

	for _, c := range []struct {
		file, pointer string
		value         any
		runs          int
		says          string
	}{
		{ledger, "/runs/1/status", "done", 2, `must be one of "complete"`},
		{ledger, "/runs", "none", 0, "expected array"},
		{record, "/format", "olir/0.2", 0, `"olir/0.2" is unknown`},
		{record, "/measured_at", "yesterday", 0, "date-time"},
		{sweep, "/b~1eager/decode_tps/code", "n/a", 4, `is "n/a"`},
		{matrix, "/results/plain/p128-o64-c1/e2e_s/median", []int{1}, 3, "is an array"},
	} {
		a := files{"a.json": edited(t, c.file, edits{c.pointer: c.value})}.load(t)
		f := a.only(schema.RuleSchema)
		same(t, c.pointer, []any{f.Pointer, len(a.Runs)}, []any{c.pointer, c.runs})
		mentions(t, f.Message, c.says)
	}
}

func TestAPatternIsQuotedAsItStands(t *testing.T) {
	a := files{"benchbook.yaml": "accept: [{rule: outlier, reason: ' '}]"}.load(t)
	mentions(t, a.only(schema.RuleSchema).Message, `the pattern '\S'`)
}

func TestTheQuotedStartOfAFileHasNoAddress(t *testing.T) {
	mentions(t, files{"a.json": "host\t10.20.30.40\tup\n"}.load(t).only(schema.RuleUnreadable).Message, "\"host\t…\tup\"")
}

func TestASweepsLogLineNeedNotClaimAConcurrency(t *testing.T) {
	cut := []string{"GPU KV cache size: 1,000 tokens, Maximum concurrency for 500 tokens"}
	same(t, "flagged", files{"a": edited(t, sweep, edits{"/a~1mtp1-b512/memory_log": cut})}.load(t).flagged(schema.RuleInconsistent), nil)
}

func TestCutOffFileGivesItsWholeRows(t *testing.T) {
	for file, want := range map[string]struct {
		before string
		runs   int
	}{ledger: {`"hardware": "Desk",` + "\n" + `   "summary": {` + "\n" + `    "metrics"`, 2}, sweep: {`"b/mtp9`, 4}} {
		text := content(t, file)
		a := files{"a.json": text[:strings.Index(text, want.before)+3]}.load(t)
		same(t, file, []any{len(a.Runs), a.Blocked()}, []any{want.runs, false})
		mentions(t, a.only(schema.RuleIncomplete).Message, "cut off")
	}
	mentions(t, files{"a.json": content(t, record)[:900]}.load(t).only(schema.RuleUnreadable).Message, "cut off")
}

func gzipped(t testing.TB, chunk []byte, times int) string {
	var member bytes.Buffer
	zw := gzip.NewWriter(&member)
	if _, err := zw.Write(chunk); err != nil || zw.Close() != nil {
		t.Fatal(err)
	}
	return strings.Repeat(member.String(), times)
}

// members returns an object of n numbered members.
func members(n int, format string) string {
	all := make([]string, n)
	for i := range all {
		all[i] = fmt.Sprintf(format, i)
	}
	return "{" + strings.Join(all, ",") + "}"
}

func TestEachBadFileIsNamedForWhatItIs(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 8))
	}
	for says, c := range map[string][2]string{
		"1e9999999 is out of range": {"a.json", `{"snapshot": "x", "runs": [{"decode": 1e9999999}]}`},
		`duplicate key "runs"`:      {"a.json", `{"snapshot": "x", "runs": [], "runs": []}`},
		"is empty":                  {"a.json", ""},
		"binary":                    {"a.json", "\x7fELF\x02\x01\x00\x00\x00"},
		"Git LFS pointer":           {"a.json", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"},
		"merge-conflict":            {"a.json", "{\n<<<<<<< HEAD\n=======\n>>>>>>> b\n}"},
		"not valid JSON":            {"a.json", `{"snapshot": "x", "runs": [],}`},
		"follows the end":           {"a.json", `{"snapshot": "x", "runs": []}}`},
		"nested deeper":             {"a.json", strings.Repeat("[", 100_000)},
		"string is longer":          {"a.json", `{"a": "` + strings.Repeat("x", limits.StringBytes+1) + `"}`},
		"limit of 5,000 figures":    {"a.json", `{"a/b": {"decode_tps": ` + members(limits.Figures+1, `"%d": 1`) + "}}"},
		"limit of 1,000 arms":       {"a.json", members(limits.Arms+1, `"%d": {"p1-o1-c1": {"errors": 0}}`)},
		"limit of 200 statistics":   {"a.json", `{"a": {"p1-o1-c1": {"e2e_s": ` + members(limits.Statistics+1, `"p9.%d": 1`) + "}}}"},
		"limit of 100,000 runs":     {"a.json", `{"snapshot": "x", "runs": [` + strings.Repeat("1,", 3*limits.Rows) + "1]}"},
		"limit of 16,000,000 lines": {"a.txt", "x" + strings.Repeat("\n", limits.Lines+1)},
		"lines outside JSON":        {"a.txt", strings.Repeat("x\n", limits.ProseLines+1)},
		"gzip data is damaged":      {"a.json.gz", "\x1f\x8b\x08broken"},
		"unpacked, the file":        {"a.json.gz", gzipped(t, make([]byte, 1<<20), limits.FileBytes>>20+1)},
		"aliases expanded":          {"benchbook.yaml", bomb},
		"aliases are nested":        {"benchbook.yaml", "a: &a [*a]"},
		"limit of 4 MiB":            {"meta.yaml", strings.Repeat("#", limits.MetaBytes+1)},
	} {
		t.Run(says, func(t *testing.T) {
			mentions(t, files{c[0]: c[1]}.load(t).only(schema.RuleUnreadable).Message, says)
		})
	}
}

func TestWhatRunsShareCountsForEach(t *testing.T) {
	rows, note := "decode_tps\n"+strings.Repeat("12.5\n", 600), "notes: "+strings.Repeat("n", 1<<20)
	a := files{"a.csv": rows, "b.csv": "decode_tps\n7.25\n", "meta.yaml": note}.load(t)
	f := a.only(schema.RuleUnreadable)
	same(t, "refused, kept", []any{f.File, len(a.Runs)}, []any{"a.csv", 1})
	mentions(t, f.Message, "limit of 512 MiB")
}

func TestJoinedGzipFilesAreReadWhole(t *testing.T) {
	a := files{"a.csv.gz": gzipped(t, []byte("decode_tps\n12.5\n"), 1) + gzipped(t, []byte("7.25\n"), 2)}.load(t)
	same(t, "runs", len(a.Runs), 3)
}

// Many files are read in batches, and from a disk by a short cut.
func TestManySmallFilesKeepTheirOwnContent(t *testing.T) {
	all, dir := files{}, t.TempDir()
	for i := range 100 * runtime.GOMAXPROCS(0) {
		name := fmt.Sprintf("%05d.csv", i)
		switch all[name] = fmt.Sprintf("decode_tps,notes\n%d.5,%s\n", i, strings.Repeat("n", i%7*20_000)); i % 10 {
		case 3:
			all[name] = gzipped(t, []byte(all[name]), 1)
		case 6:
			all[name] = ""
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(all[name]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, a := range []loaded{all.load(t), loadDir(t, dir)} {
		same(t, "runs, refusals", []int{len(a.Runs), len(a.findings(schema.RuleUnreadable))}, []int{len(all) * 9 / 10, len(all) / 10})
		for _, r := range a.Runs {
			same(t, "id", r.ID, fmt.Sprintf("%05d.csv/1", int(r.Metric(schema.DecodeTPS).Value)))
		}
	}
}

func TestStrayFilesCostNoSite(t *testing.T) {
	a := files{
		"a.json": `{"runs": [], "when": 1}`, "notes.txt": "Bought a fan.", "shot.png": "\x89PNG\x00\x00\x00", "empty.log": "",
	}.load(t)
	found := a.findings(schema.RuleUnknownFormat)
	same(t, "findings", []any{len(found), levels(found), a.Blocked()}, []any{4, []schema.Level{schema.Error, schema.Note}, false})
	mentions(t, found[0].Message, "nearest format is snapshot")
}

func TestSymlinksStayInsideTheArchive(t *testing.T) {
	outside, dir := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{filepath.Join(outside, "r.json"): content(t, record), filepath.Join(dir, ".kept"): content(t, ledger)} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for name, target := range map[string]string{
		"file.json": filepath.Join(outside, "r.json"), "folder": outside, "notes": outside,
		"benchbook.yaml": filepath.Join("..", filepath.Base(outside), "r.json"), "inside.json": ".kept",
	} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip("no symlinks:", err)
		}
	}
	a := loadDir(t, dir)
	same(t, "runs, refusals", []int{len(a.Runs), len(a.findings(schema.RuleUnreadable))}, []int{3, 4})
	for _, f := range a.findings(schema.RuleUnreadable) {
		mentions(t, f.Message, "leads outside the archive")
	}
}
