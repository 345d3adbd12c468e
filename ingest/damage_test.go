package ingest_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/benchbook/benchbook/schema"
)

const threeRows = "hardware,model,decode_tps\nLoft,Heron-8B,101.45\nDesk,Heron-8B,107.45\nShed,Heron-8B,109.45\n"

func TestZeroedBytesCostTheirRunAndChangeNoFigure(t *testing.T) {
	for name, c := range map[string]struct {
		text, zeroed string
		lost         int
	}{
		"a number":        {threeRows, "07", 1},
		"a name":          {threeRows, "es", 1},
		"a console block": {content(t, vllmConsole), ".77", 1},
	} {
		at := strings.LastIndex(c.text, c.zeroed)
		a := files{"a": c.text[:at] + strings.Repeat("\x00", len(c.zeroed)) + c.text[at+len(c.zeroed):]}.load(t)
		whole := files{"a": c.text}.load(t).Runs
		same(t, name, figures(a.Runs), figures(append(whole[:c.lost], whole[c.lost+1:]...)))
		f := a.only(schema.RuleIncomplete)
		same(t, name, []int{f.Line, len(a.errors())}, []int{1 + strings.Count(c.text[:at], "\n"), 0})
		mentions(t, f.Message, "damaged", "NUL")
	}
}

func TestZeroedBytesOutsideRunsAreAWarning(t *testing.T) {
	a := files{"a.log": strings.Repeat("\x00", 4096) + "started\n" + content(t, benchTable)}.load(t)
	same(t, "runs, line, blocked", []any{len(a.Runs), a.only(schema.RuleIncomplete).Line, a.Blocked()}, []any{4, 1, false})
}

func TestOneFindingNamesEachDamagedLine(t *testing.T) {
	a := files{"a.csv": strings.NewReplacer("101", "1\x00\x00", "109", "1\x00\x00").Replace(threeRows)}.load(t)
	f := a.only(schema.RuleIncomplete)
	same(t, "runs and line", []int{len(a.Runs), f.Line}, []int{1, 2})
	mentions(t, f.Message, "1 later line: [4]")
}

func TestZeroedBytesInASidecar(t *testing.T) {
	f := files{"a.csv": threeRows, "a.csv.meta.yaml": "engine: llama.cpp\nsettings: {context: 4\x00\x006}\n"}.load(t).only(schema.RuleUnreadable)
	same(t, "place", []any{f.File, f.Line}, []any{"a.csv.meta.yaml", 2})
}

func TestAnEncodingIsStatedAndNeverGuessed(t *testing.T) {
	for _, c := range []struct {
		encoding, offered, name string
		saved                   encoding.Encoding
		line, runs              int
	}{
		{"windows-1252", "windows-1252", "Büro", charmap.Windows1252, 3, 2},
		{"cp1251", "windows-1252", "Стол", charmap.Windows1251, 3, 2},
		{"UTF-16LE", "utf-16le", "Büro", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), 1, 0},
		{"utf-32", "utf-32", "Büro", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), 1, 0},
	} {
		archive := files{"a.txt": encoded(t, c.saved, strings.Replace(threeRows, "Desk", c.name, 1))}
		a := archive.load(t)
		f := a.only(schema.RuleUnreadable)
		same(t, c.encoding, []any{len(a.Runs), f.Line, a.Blocked()}, []any{c.runs, c.line, true})
		mentions(t, f.Remedy, "encoding: "+c.offered)

		archive["a.txt.meta.yaml"] = "encoding: " + c.encoding
		a = archive.load(t)
		same(t, c.encoding, []any{a.Runs[1].Hardware.Value, len(a.errors())}, []any{c.name, 0})
	}
	a := files{"a.csv": "\ufeffhardware,model,decode_tps\nBüro,Heron-8B,101.45\n", "meta.yaml": "encoding: gbk"}.load(t)
	same(t, "a mark wins", a.Runs[0].Hardware.Value, "Büro")
	mentions(t, files{"a.csv": threeRows, "meta.yaml": "encoding: ansi"}.load(t).only(schema.RuleUnreadable).Message, `"ansi"`)
}

func TestBytesThatDoNotDecode(t *testing.T) {
	a := files{"a.log": "\xff\xe4 loading\n" + content(t, benchTable), "meta.yaml": "# f\xfcr alle\n"}.load(t)
	same(t, "in a log or a comment", []int{len(a.Runs), len(a.errors()), len(a.findings(schema.RuleEncoding))}, []int{4, 0, 0})
	a = files{"a.csv": threeRows + "Attic,Heron-8B,1\xa0019.5\n"}.load(t)
	same(t, "in a figure", []any{len(a.Runs), a.only(schema.RuleUnreadable).Cause}, []any{3, schema.CauseEncoding})
	a = files{"a.json": strings.Replace(content(t, benchJSON), "Heron", "H\xe9ron", 1)}.load(t)
	same(t, "in a tool's name", []any{len(a.Runs), a.only(schema.RuleUnreadable).Cause}, []any{3, schema.CauseEncoding})
	a = files{"a.csv": "Gr\xf6\xdfe\n" + threeRows}.load(t)
	same(t, "elsewhere in a table", []any{len(a.Runs), a.only(schema.RuleEncoding).Line}, []any{3, 1})
}

func TestZeroedBytesInTheOnlyRunAreAnError(t *testing.T) {
	a := files{"a.csv": "hardware,model,decode_tps\nLoft,Heron-8B,1\x00\x00.45\n"}.load(t)
	same(t, "runs and line", []int{len(a.Runs), a.only(schema.RuleUnreadable).Line}, []int{0, 2})
}

func TestAFigureBeforePaddingIsNotRanked(t *testing.T) {
	const sheet = "hardware,model,prefill_tps,decode_tps\nLoft,Heron-8B,900,101.45\nDesk,Heron-8B,950,10"
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	both := []string{schema.PrefillTPS, schema.DecodeTPS}
	for name, c := range map[string]struct {
		text   string
		ranked []string
	}{
		"padded":           {sheet + strings.Repeat("\x00", 512), both[:1]},
		"padded UTF-16":    {encoded(t, utf16, sheet+"\x00\x00"), both[:1]},
		"after a line end": {sheet + "\n\x00\x00", both},
		"plain UTF-16":     {encoded(t, utf16, sheet), both},
	} {
		a := files{"a.csv": c.text, "meta.yaml": "settings: {context: 4096}\nworkload:\n  concurrency: 1\x00\x00"}.audited(t)
		same(t, name, []any{a.Blocked(), untainted(a.Runs[0], both...), untainted(a.Runs[1], both...), len(a.findings(schema.RuleInconsistent))},
			[]any{false, both, c.ranked, 2 - len(c.ranked)})
	}
}
