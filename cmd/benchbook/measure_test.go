package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/benchbook/benchbook/internal/runner/servertest"
	"github.com/benchbook/benchbook/schema"
)

// A measuring is an archive that commands measure servers into. These tests are
// not scripts, because they need a server whose replies they decide.
type measuring struct {
	t   *testing.T
	dir string
}

func newMeasuring(t *testing.T, withStarter bool) measuring {
	t.Helper()
	m := measuring{t, filepath.Join(t.TempDir(), "archive")}
	if withStarter {
		if err := os.CopyFS(m.dir, os.DirFS("../../archive")); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

// exits runs a command, and checks its status and parts of its output.
func (m measuring) exits(status int, args []string, parts ...string) string {
	m.t.Helper()
	var stdout, stderr bytes.Buffer
	if got := execute(append(args, "--archive", m.dir), nil, &stdout, &stderr); got != status {
		m.t.Errorf("%q: exit status %d, want %d\n%s%s", args, got, status, &stdout, &stderr)
	}
	for _, part := range parts {
		if !strings.Contains(stdout.String()+stderr.String(), part) {
			m.t.Errorf("%q: %q is not in\n%s%s", args, part, &stdout, &stderr)
		}
	}
	return stdout.String()
}

func (m measuring) load() *schema.Archive {
	m.t.Helper()
	archive, err := (&app{archive: m.dir, stderr: io.Discard}).load(m.t.Context())
	if err != nil {
		m.t.Fatal(err)
	}
	return archive
}

// wantSound is `validate --strict` without the findings about speeds, which a busy
// machine can cause.
func (m measuring) wantSound() {
	m.t.Helper()
	for _, f := range m.load().Findings {
		aboutSpeed := slices.ContainsFunc(f.Fields, func(name string) bool { return schema.Define(name).Timed })
		if f.Level != schema.Note && (!aboutSpeed || f.Rule == schema.RuleCachedPrefill) {
			m.t.Errorf("%+v", f)
		}
	}
}

func commandOf(line string, more ...string) []string { return append(strings.Fields(line), more...) }

type measuredRun struct {
	ID         string `json:"id"`
	URL        string `json:"url"`
	Status     string `json:"status"`
	Remeasures string `json:"remeasures"`
	Metrics    []struct {
		Name   string  `json:"name"`
		Cohort string  `json:"cohort"`
		Value  float64 `json:"value"`
	} `json:"metrics"`
}

func (m measuring) runs() []measuredRun {
	m.t.Helper()
	var export struct {
		Runs []measuredRun `json:"runs"`
	}
	if err := json.Unmarshal([]byte(m.exits(0, commandOf("export"))), &export); err != nil {
		m.t.Fatal(err)
	}
	return export.Runs
}

func (m measuring) run(keep func(measuredRun) bool) measuredRun {
	m.t.Helper()
	runs := m.runs()
	i := slices.IndexFunc(runs, keep)
	if i < 0 {
		m.t.Fatal("no such run")
	}
	return runs[i]
}

// leading returns the value and cohort of a run's first figure of that name.
func (r measuredRun) leading(name string) (float64, string) {
	for _, metric := range r.Metrics {
		if metric.Name == name {
			return metric.Value, metric.Cohort
		}
	}
	return 0, ""
}

func TestRunWritesASoundPrivateRecord(t *testing.T) {
	const key = "a-long-enough-key"
	t.Setenv("BENCHBOOK_API_KEY", key)
	server := servertest.Start(t, servertest.Config{Engine: servertest.VLLM, Key: key, Models: []string{"/home/owner/mock-7b"}})
	m := newMeasuring(t, false)
	args := commandOf("run --input-tokens 100,200 --output-tokens 64 --requests 2 --seed 5 --setting a=b,c --remote --hardware rig --url", server.URL)
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { m.exits(0, slices.Clone(args), "p200-o64-c1  2/2", "Wrote "+m.dir) })
	}
	both.Wait()
	m.wantSound()

	paths, _ := filepath.Glob(filepath.Join(m.dir, "results", "*"))
	if len(paths) != 2 || len(m.runs()) != 4 {
		t.Fatalf("two commands at once left %q", paths)
	}
	data, _ := os.ReadFile(paths[0])
	const command = `["benchbook","run","--input-tokens","100,200","--output-tokens","64","--requests","2","--seed","5",` +
		`"--setting","a=b,c","--remote","--hardware","rig","--url","URL","--archive","archive"]`
	if !strings.Contains(strings.Join(strings.Fields(string(data)), ""), command) {
		t.Errorf("the record lacks the command:\n%.600s", data)
	}
	for _, private := range []string{key, "127.0.0.1", "/home/", m.dir, "w1 w2"} {
		if bytes.Contains(data, []byte(private)) {
			t.Errorf("the record holds %q", private)
		}
	}
}

func TestRunInPlaceIsOutOfReachOfTheOwnersRules(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, servertest.Config{Engine: servertest.VLLM})
	m := measuring{t, t.TempDir()}
	config := "sources: [old]\npaths: [{match: '**', engine: SGLang}]\nmachines: {Desk: {aliases: [rig]}}"
	if err := os.WriteFile(filepath.Join(m.dir, "benchbook.yaml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	m.exits(0, commandOf("run --input-tokens 100 --output-tokens 64 --requests 2 --remote --hardware rig --url", server.URL))
	if r := m.load().Runs[0]; !strings.HasPrefix(r.ID, "benchbook-added/") || r.Engine.Value != "vLLM" || r.Hardware.Value != "Desk" {
		t.Errorf("%s is of %s on %s", r.ID, r.Engine.Value, r.Hardware.Value)
	}
}

func TestRunThatMeasuresNothingWritesNothing(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, servertest.Config{Reply: func(x *servertest.Exchange) { x.Refuse(429, "") }})
	m := newMeasuring(t, false)
	m.exits(2, commandOf("run --remote --url", server.URL), "name it with --hardware")
	m.exits(1, commandOf("run --remote --hardware rig --url", server.URL), "6 of 6 requests failed", "nothing was written")
	if left, _ := os.ReadDir(filepath.Join(m.dir, "results")); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestCtrlCSavesAPartialRun(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	hung := make(chan struct{})
	server := servertest.Start(t, servertest.Config{Reply: func(x *servertest.Exchange) {
		if x.Number < 2 {
			x.Normal()
			return
		}
		close(hung)
		<-x.Done
	}})
	m := newMeasuring(t, false)
	var output bytes.Buffer
	cmd := exec.Command("benchbook", commandOf("run --warmup 0 --remote --hardware rig --archive", m.dir, "--url", server.URL)...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { <-hung; _ = cmd.Process.Signal(os.Interrupt) }()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(output.String(), "interrupted after 2 of 6 requests") {
		t.Errorf("%v\n%s", err, &output)
	}
	if runs := m.runs(); len(runs) != 1 || runs[0].Status != "partial" {
		t.Errorf("got %+v", runs)
	}
}

func TestRemeasureAnswersOnlyOnTheSameHardware(t *testing.T) {
	t.Parallel()
	m := newMeasuring(t, true)
	old := m.run(func(r measuredRun) bool { return strings.HasPrefix(r.ID, "gb10-") })
	remeasure := func(model string, more ...string) []string {
		server := servertest.Start(t, servertest.Config{Engine: servertest.VLLM, Models: []string{model}})
		return append(commandOf("remeasure --warmup 0 --remote --url", server.URL, old.ID), more...)
	}
	answered := func() bool { return strings.Contains(m.exits(0, commandOf("gaps")), "Answered by") }

	m.exits(1, remeasure("other-7b", "--hardware", "NVIDIA GB10"), `serves "other-7b"`, "--any-model")
	m.exits(0, remeasure("other-7b", "--hardware", "NVIDIA GB10", "--any-model", "--input-tokens", "999"), "not like for like", `its model is "other-7b"`)
	m.exits(0, remeasure("ornith-ai/Ornith-1.5-35B-A3B", "--hardware", "rig", "--input-tokens", "999"), `its hardware is "rig"`)
	if answered() {
		t.Error("another model or machine answers the gap")
	}
	m.exits(0, remeasure("ornith-ai/Ornith-1.5-35B-A3B", "--hardware", "NVIDIA GB10"), "p40103-o512-c8  8/8", "hardware and model match")
	repeat := m.run(func(r measuredRun) bool { return strings.HasSuffix(r.ID, "/p40103-o512-c8") })
	was, _ := old.leading("ttft_s")
	is, oldCohort := m.run(func(r measuredRun) bool { return r.ID == old.ID }).leading("ttft_s")
	if _, cohort := repeat.leading("ttft_s"); !answered() || repeat.Remeasures != old.ID || cohort != oldCohort || is != was {
		t.Errorf("remeasures %q, in the cohort %s beside %s; the old TTFT went from %v to %v", repeat.Remeasures, cohort, oldCohort, was, is)
	}
}

func TestRemeasureRepeatsOurOwnRun(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, servertest.Config{Engine: servertest.VLLM})
	m, target := newMeasuring(t, false), " --remote --hardware rig --url "+server.URL
	m.exits(0, commandOf(`run --warmup 0 --api completions --input-tokens 300 --output-tokens 8 --depth 200 --rate 99 --requests 2 --facts 2 --extra-body {"top_k":3}`+target))
	m.exits(0, commandOf("remeasure --warmup 0 p300-o8-d200-r99"+target),
		"99 requests a second, 300 tokens in, 8 out, after 200 cached, 2 hidden facts in each prompt; 1 round of 2 requests", "hardware and model match")
	sent, nonce := server.Requests(), regexp.MustCompile(`(?m)^\w{8}$`)
	if first, again := sent[0], sent[2]; nonce.ReplaceAllString(first.Prompt, "") != nonce.ReplaceAllString(again.Prompt, "") || !strings.Contains(again.Body, `"top_k":3`) || len(again.Messages) > 0 {
		t.Errorf("first sent %s\nand then %s", first.Body, again.Body)
	}
}
