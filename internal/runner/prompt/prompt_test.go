package prompt

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFitIsExactWithATokenizer(t *testing.T) {
	pieces := regexp.MustCompile(`[a-z]{1,3}|[^a-z ]`)
	count := func(text string) int { return len(pieces.FindAllStringIndex(text, -1)) }
	rapid.Check(t, func(t *rapid.T) {
		target := rapid.IntRange(250, 3000).Draw(t, "target")
		text := Text{Nonce: "abc", Seed: rapid.Int64().Draw(t, "seed"), Facts: rapid.IntRange(0, 3).Draw(t, "facts")}
		rendered := Sizer{Count: count, TokensPerByte: 0.36, Overhead: 9}.Fit(text, target)
		if n := count(rendered); n+9 != target || !strings.HasPrefix(rendered, "abc\n") || text.Checks().Passed(rendered) != text.Facts {
			t.Fatalf("%d tokens for %d, with %d facts", n+9, target, text.Checks().Passed(rendered))
		}
	})
}

func TestFactsAreSpreadOut(t *testing.T) {
	const size = 30_000
	places := regexp.MustCompile(`\. The number of the \w+ locker is \d{6}\.`).FindAllStringIndex(Text{Facts: 3}.Render(size), -1)
	if len(places) != 3 {
		t.Fatalf("%d facts", len(places))
	}
	for i, at := range places {
		if at[0]*3/size != i {
			t.Errorf("fact %d is at %d of %d", i, at[0], size)
		}
	}
}

func TestChecks(t *testing.T) {
	for _, tc := range []struct {
		checks, answer string
		want           int
	}{
		{`"exact":"4"`, " 4\n", 1},
		{`"exact":"4"`, "4.", 0},
		{`"exact":"4"`, "<think>5?</think>\n4", 1},
		{`"contains":["a","b","c"]`, "cab", 3},
		{`"contains":"a"`, "<think>a", 0},
		{`"regex":"^\\d+$","contains":"9"`, "12", 1},
		{`"json":true`, "[1]", 1},
		{`"json":true`, "{", 0},
		{`"json":{"a":{"b":1}}`, "```json\n{\"a\":{\"b\":1.0,\"c\":2},\"d\":3}\n```", 1},
		{`"json":{"a":null}`, `{}`, 0},
		{`"json":{}`, `3`, 0},
		{`"json":[1,2]`, `[2,1]`, 0},
	} {
		suite, err := ParseSuite("s", []byte(`{"prompt":"p",`+tc.checks+`}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := suite.Cases[0].Checks.Passed(tc.answer); got != tc.want {
			t.Errorf("%s on %q: %d passed, want %d", tc.checks, tc.answer, got, tc.want)
		}
	}
}

func TestBadSuites(t *testing.T) {
	for text, want := range map[string]string{
		"\n":                                "s: the suite has no prompts",
		"\n[1]":                             "s:2: a line must be one JSON object",
		`{"exact":"a"}`:                     `s:1: "prompt" is missing`,
		`{"prompt":"p","contain":"a"}`:      `s:1: unknown key "contain"`,
		`{"prompt":"p","exact":4}`:          `s:1: "exact" has a value of the wrong type`,
		`{"prompt":"p","regex":"("}`:        `s:1: "regex": error parsing`,
		`{"prompt":"p","contains":""}`:      "every answer would pass",
		`{"prompt":"p","json":[1e9999999]}`: `s:1: "json"`,
		strings.Repeat(`{"id":"a","prompt":"p"}`+"\n", 2): `s:2: the id "a" is already on line 1`,
	} {
		if _, err := ParseSuite("s", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzSuite(f *testing.F) {
	f.Add([]byte(`{"prompt":"p","exact":"a","contains":["b"],"regex":"c+","json":{"d":[1]}}`), "```\n{}```")
	f.Fuzz(func(t *testing.T, data []byte, answer string) {
		suite, err := ParseSuite("s", data)
		if err != nil {
			return
		}
		for _, c := range suite.Cases {
			if c.Prompt == "" || c.Checks.Passed(answer) > len(c.Checks) {
				t.Fatalf("got %+v", c)
			}
		}
	})
}
