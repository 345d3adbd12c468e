package pathmatch

import (
	"slices"
	"strings"
	"testing"
)

func TestFittingFindsTheStartOfAName(t *testing.T) {
	for file, want := range map[string]string{"logs/run_1.txt": "logs/**/run*.txt", "logs/run_1": "logs/**/run*"} {
		if got := Fitting(file); !slices.Contains(got, want) {
			t.Errorf("%s has the patterns %q, want %q among them", file, got, want)
		}
	}
}

func TestMatch(t *testing.T) {
	const no = "no fit"
	for _, c := range []struct{ pattern, file, want string }{
		{"logs/{model}__{backend}__*.log", "logs/Heron-8B__vulkan_radv__fa1__long.log", "Heron-8B|vulkan_radv"},
		{"logs/{model}__{backend}__*.log", "old/logs/a__b__c.log", no},
		{"**/{engine}-*.json", "a-b/sgl-1000-2000.json", "sgl"},
		{"**/{engine}-*.json", "sgl-1.json", "sgl"},
		{"**/*_TP{n}_*", "x/run_TP16_DP2_c8.json", "16"},
		{"*-{x}.json", "a/a-bb-ccc.json", "ccc"},
		{"*_{x}_*", "a_bbb_c_dd_e", "c"},
		{"*_{x}_*", "a_b_c_d", "b"},
		{"{a}{b}", "éxy", "é|xy"},
		{"{a}.json", ".json", no},
		{"/{a}.json", "x/y.json", no},
		{"{hardware}/**", "desk/x/a.json", "desk"},
		{"{hardware}/**", "a.json", no},
		{"runs/{date}", "runs/2026-03-01/x/a.json", "2026-03-01"},
		{"**/{x}-*", "a-b/long-name.json", "long"},
		{"a/**/{x}/?[0-9].log", "a/b/c/é1.log", "c"},
		{`\{a\}-{x}`, "{a}-b", "b"},
		{"**/*-ep.json", "a/b-ep.json", ""},
		{"**/*-ep.json", "a/b-ep.jsonl", no},
		{"a**/{x}", "ab/c", "c"},
		{"a**/c", "ab/b/c", no},
		{"**/{x}.log", "\xb0/\xb1.log", "\xb1"},
		{strings.Repeat("*a", 200) + "{x}b", strings.Repeat("a", 4000) + "b/", "a"},
	} {
		p, err := Compile(c.pattern)
		if err != nil {
			t.Fatal(c.pattern, err)
		}
		got := no
		if texts, ok := p.Match(c.file); ok {
			got = strings.Join(texts, "|")
		}
		if got != c.want {
			t.Errorf("%.40s on %.40s: got %q, want %q", c.pattern, c.file, got, c.want)
		}
	}
}

func TestInvalidPatterns(t *testing.T) {
	for _, pattern := range []string{"", "{a", "a}", "{a/b}", "{a}{a}", "[a", `a\`, strings.Repeat("a", 1001)} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%.40q compiles", pattern)
		}
	}
}

// FuzzMatch checks that the captured texts, written in place of their names, make
// a pattern that still fits.
func FuzzMatch(f *testing.F) {
	f.Add("**/{a}_*-{b}.log", "x/y/m_n-o-p.log")
	f.Add("{a}/**/[a-c]?{b}", "é/b1/cd")
	f.Fuzz(func(t *testing.T, pattern, file string) {
		p, err := Compile(pattern)
		if err != nil {
			return
		}
		texts, ok := p.Match(file)
		if !ok {
			return
		}
		filled := &Pattern{}
		for _, token := range p.tokens {
			if token.kind == capture {
				token.kind, token.text, texts = literal, texts[0], texts[1:]
				if token.text == "" || strings.Contains(token.text, "/") {
					t.Fatalf("captured %q", token.text)
				}
			}
			filled.tokens = append(filled.tokens, token)
		}
		if _, ok := filled.Match(file); !ok {
			t.Fatalf("%q does not fit %q with its captures filled in", pattern, file)
		}
	})
}
