package ingest_test

import (
	"strings"
	"testing"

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

func TestZeroedBytesInASidecar(t *testing.T) {
	f := files{"a.csv": threeRows, "a.csv.meta.yaml": "engine: llama.cpp\nsettings: {context: 4\x00\x006}\n"}.load(t).only(schema.RuleUnreadable)
	same(t, "place", []any{f.File, f.Line}, []any{"a.csv.meta.yaml", 2})
}

func TestAGuessedEncodingIsNamed(t *testing.T) {
	text := strings.Replace(threeRows, "Desk", "Büro", 1)
	for guess, saved := range map[string]string{
		"Windows-1252":   encoded(t, charmap.Windows1252, text),
		"UTF-16 without": encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), text),
		"UTF-32":         encoded(t, utf32.UTF32(utf32.BigEndian, utf32.UseBOM), text),
	} {
		a := files{"a.csv": saved}.load(t)
		f := a.only(schema.RuleEncoding)
		same(t, guess, []any{a.Runs[1].Hardware.Value, f.Level}, []any{"Büro", schema.Note})
		mentions(t, f.Message, guess)
	}
	cyrillic := encoded(t, charmap.Windows1251, strings.Replace(threeRows, "Desk", "Стол", 1))
	same(t, "line", files{"a.csv": cyrillic}.load(t).only(schema.RuleEncoding).Line, 3)
	for _, saved := range []string{text, "\ufeff" + text, encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), text)} {
		same(t, "no guess", len(files{"a.csv": saved}.load(t).findings(schema.RuleEncoding)), 0)
	}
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
