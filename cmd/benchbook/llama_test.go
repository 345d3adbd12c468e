package main

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/runner/servertest"
)

// TestRealLlamaServer goes from measuring to the site with the real server.
func TestRealLlamaServer(t *testing.T) {
	t.Parallel()
	model := servertest.TinyModel(t, "../..")
	server := " --hardware rig --url " + servertest.StartLlama(t, "-m", model)
	m, dir := newMeasuring(t, false), filepath.Dir(model)
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	want := func(tail string, figures map[string]float64) measuredRun {
		t.Helper()
		run := m.run(func(r measuredRun) bool { return strings.Contains(r.ID, tail) })
		for name, value := range figures {
			if got, _ := run.leading(name); got != value || run.Status != "complete" {
				t.Errorf("%s is %s with %s = %v, want %v", run.ID, run.Status, name, got, value)
			}
		}
		return run
	}

	m.exits(0, commandOf("run --warmup-time 500ms --input-tokens 150 --output-tokens 24 --concurrency 1,2 --requests 3"+server), "llama.cpp b")
	old := want("/p150-o24-c2", map[string]float64{"input_tokens": 150, "output_tokens": 24, "success_pct": 100})
	m.exits(0, commandOf("run --warmup-time 100ms --api completions --input-tokens 50 --output-tokens 8 --depth 200 --requests 2"+server))
	want("/p50-o8-d200-c1", map[string]float64{"input_tokens": 50, "output_tokens": 8})

	// The model writes one letter a token, which counts them without the server.
	suite := write("suite.jsonl", `{"prompt":"hello","max_tokens":37,"regex":"^[a-z]{37}$"}`)
	m.exits(0, commandOf("run --warmup 0"+server, "--suite", suite))
	want("/suite-", map[string]float64{"quality_pct": 100, "output_tokens": 37})

	m.exits(1, commandOf("run --warmup 0 --requests 1 --input-tokens 3000"+server), "does not fit the server's context (HTTP 400)")
	m.exits(0, commandOf("remeasure --warmup 1"+server, old.ID), "hardware and model match")
	repeat := m.run(func(r measuredRun) bool { return r.Remeasures == old.ID })

	plan := write("plan.yaml", fmt.Sprintf(`
title: Stock against drafts
hardware: rig
baseline: stock
command: llama-server -m %[1]s --host 127.0.0.1 --port {port} --offline -t 1 -c 1024 -np 1
arms:
  - name: stock
  - name: drafts
    args: -md %[1]s --spec-type draft-simple --spec-draft-p-min 0 --spec-draft-n-max 4
workload: {input_tokens: 64, output_tokens: 16, requests: 1, warmup: 0, temperature: 0}
`, filepath.Base(model)))
	m.exits(0, commandOf("run --plan", plan), "stock/p64-o16-c1   2/2", "drafts/p64-o16-c1  2/2")
	if accepted, _ := want("/drafts/", map[string]float64{"output_tokens": 16}).leading("draft_acceptance_pct"); accepted < 50 {
		t.Errorf("a model accepts only %v%% of its own drafts", accepted)
	}

	m.wantSound()
	site := filepath.Join(dir, "public")
	m.exits(0, commandOf("site --out", site))
	studies, _ := filepath.Glob(filepath.Join(site, "studies", "*-plan-?????.html"))
	for page, parts := range map[string][]string{
		filepath.Join(site, old.URL):    {filepath.Base(repeat.URL)},
		filepath.Join(site, repeat.URL): {filepath.Base(old.URL)},
		strings.Join(studies, ","):      {"Stock against drafts", "stock", "drafts"},
	} {
		text, err := os.ReadFile(page)
		for _, part := range parts {
			if !strings.Contains(html.UnescapeString(string(text)), part) {
				t.Errorf("%s lacks %q (%v)", page, part, err)
			}
		}
	}
}
