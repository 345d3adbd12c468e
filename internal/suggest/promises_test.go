package suggest_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

// keepsPromises checks a suggestion against the archive before it, without the package's own checks.
func (s settled) keepsPromises(t *testing.T) {
	t.Helper()
	for _, old := range s.before.Runs {
		r, err := s.Find(old.ID)
		if err != nil {
			t.Fatalf("%s is hidden by\n%s", old.ID, s.config)
		}
		for _, field := range schema.Fields() {
			was, is, fact := field.Text(old), field.Text(r), field.Fact(old)
			refined := fact != nil && fact.Generic || field.Name == schema.FieldBackend && strings.HasPrefix(is, was+" ")
			if was != "" && was != is && !refined {
				t.Errorf("the %s %q of %s is %q with\n%s", field.Name, was, old.ID, is, s.config)
			}
		}
	}
	count := func(a *schema.Archive, f schema.Finding) (n int) {
		for _, other := range a.Findings {
			if other.File == f.File && other.Rule == f.Rule && other.Level == f.Level {
				n++
			}
		}
		return n
	}
	for _, f := range s.Findings {
		if f.Level == schema.Error && count(s.Archive, f) > count(s.before, f) {
			t.Errorf("%s gets the error %q with\n%s", f.File, f.Message, s.config)
		}
	}
	for _, f := range s.before.Findings {
		if (f.Rule == schema.RuleSecret || f.Rule == schema.RuleUnreadable || f.Rule == schema.RuleInconsistent) && count(s.Archive, f) == 0 {
			t.Errorf("%s loses the finding %q with\n%s", f.File, f.Message, s.config)
		}
	}
}

// randomArchive mixes paths and contents that agree, disagree, repeat one another or are broken.
func randomArchive(r *rand.Rand) files {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	word := func() string {
		return pick("vllm", "sgl", "rtx4090", "rtx4070ti-super", "h100_x_2", "laptop", "Heron-8B", "Stork-3B-Q8_0", "Q4_K_M",
			"cuda12", "vulkan_radv", "c8", "in512", "tp2", "2026-03-01", "run2", "eager", "alice", "[x]", "{y}", "é #", "summary", "README")
	}
	model := func() string {
		return pick("Heron-8B", "heron_8b", "Heron-8B-Instruct", "Stork-3B", "served", "model", "")
	}
	cell := func() string { return pick("41.2", "37.9", "12", "4.7-4.9", "~42 tokens", "OOM", "", "1,234", "-3") }
	all := files{}
	for i := range 2 + r.IntN(8) {
		name := word() + pick("", "_"+word(), "__"+word(), "-"+word())
		for range r.IntN(3) {
			name = word() + "/" + name
		}
		header := pick("model", "Model name", "LLM") + "," + pick("hardware", "System", "GPU", "runtime") + "," +
			pick("decode_tps", "tok/s", "tg128", "Eval rate") + "," + pick("ttft_ms", "Output Length", "users", "pp512", "timestamp")
		rows := ""
		for range 1 + r.IntN(3) {
			rows += fmt.Sprintf("%s,%s,%q,%q\n", model(), pick("box 🟢", "box 🔴", "RTX 3090", "vLLM"), cell(), cell())
		}
		switch r.IntN(7) {
		case 0, 1:
			all[name+".json"] = loadTest(model(), i)
		case 2:
			all[name+".json"] = llamaBench(pick("", "AMD Ryzen 9 7950X"), pick("RTX 4090", "AMD Radeon Graphics"), float64(40+i))
		case 3:
			all[name+".csv"] = header + "\n" + rows
		case 4:
			all[name+".md"] = strings.NewReplacer(",", "|", `"`, "").Replace("## " + word() + "\n\n" + header + "\n---,---,---,---\n" + rows)
		case 5:
			all[name+".json"] = fmt.Sprintf(`{"llm": %q, "results": [{"users": 2, "gen_tps": %q}, {"users": 1, "gen_tps": 5}]}`,
				model(), cell())
		default:
			all[name+pick(".log", ".json")] = pick("starting\n", `{"output_throughput": `, "HF_TOKEN=hf_"+strings.Repeat("aB3", 12)+"\n")
		}
	}
	return all
}

func TestPromisesHoldForRandomArchives(t *testing.T) {
	ruled := 0
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			newline := []string{"\n", "\r\n", "\r"}[r.IntN(3)]
			own := strings.ReplaceAll("title: Mine\npaths:\n  - {match: '**', clock: client}\n", "\n", newline)
			s := randomArchive(r).suggest(t, own)
			s.keepsPromises(t)
			if strings.Contains(s.config, "# by ") {
				ruled++
			}
		})
	}
	if ruled < 100 {
		t.Errorf("only %d archives got a rule, so the promises were hardly tried", ruled)
	}
}

// Mapping System would overrule the machine that the table's own card gives. Only loading shows that.
func TestARuleThatDoesHarmIsAsked(t *testing.T) {
	all := files{"a.csv": "System,accelerator,model,decode_tps\nDesk,RTX 3090,Heron-8B,40\n", "b.csv": "llm,tg_tps\nStork-3B,90\n"}
	all.settle(t, "").has(t, "hardware model", "RTX 3090|Heron-8B", "|Stork-3B")
	all.settle(t, "", "all the same", suggest.Yes).has(t, "hardware model", "Desk|Heron-8B", "|Stork-3B")
}

func FuzzSuggest(f *testing.F) {
	f.Add("vllm/h100/Heron-8B_TP2.json", "sglang/h100/a.csv", "llm,users,tok/s\nA,16,380\n", "# Mine.\ntitle: T\n")
	f.Add("a {x}/[1]*.json", "a {y}/2026-03-01 #.md", "## A-8B\n\n| GPU | tg128 |\n|---|---|\n| x | 1 |\n", "ignore: [old]\npaths:\n")
	f.Add("a.json", "b.json", `{"e": {"mlx": {"tps": 1}, "vllm": {"tps": 2, "r": [{"ttft": 3}]}}}`, "metrics: {}\r")
	f.Fuzz(func(t *testing.T, first, second, text, config string) {
		if !fs.ValidPath(first) || !fs.ValidPath(second) {
			return
		}
		all := files{first: loadTest("served", 1), second: text}
		fsys, before := all.archive(t, config)
		if slices.ContainsFunc(before.Findings, suggest.BreaksConfig) {
			return
		}
		after, err := suggest.Apply(t.Context(), fsys, ingest.Options{})
		if err != nil {
			return // A layout that cannot be merged into is refused.
		}
		if after.Blocked() && !before.Blocked() || len(after.Runs) == 0 && len(before.Runs) > 0 {
			t.Error("runs are lost or blocked")
		}
	})
}
