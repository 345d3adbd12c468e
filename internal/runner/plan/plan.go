// Package plan runs a sweep: several arms, each a server that is given or
// started, under the same workloads and in alternating order.
package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// A Plan is a plan file, checked and with its grid spelled out.
type Plan struct {
	Name, Title, Baseline string
	// Seed is nil where the plan leaves it open.
	Seed      *int
	Arms      []Arm
	Workloads []record.Workload
	Suite     *prompt.Suite
	// Dir is the plan's folder, where its commands run.
	Dir string
	// fingerprint changes with anything that makes earlier rounds useless.
	fingerprint string
}

// An Arm is one setup. With a command, "{port}" in the command, the environment
// and the URL is still to be filled in.
type Arm struct {
	Name   string
	Target runner.Target
	Env    []string
}

const (
	// Two rounds are the fewest in which the arms can change places.
	defaultRepeats      = 2
	defaultStartTimeout = 15 * time.Minute
	maxArms             = 1000
	portMark            = "{port}"
)

// Read loads a plan. What the command line says about servers is in defaults, and
// applies where the plan says nothing.
func Read(path string, defaults runner.Target) (*Plan, error) {
	data, err := limits.ReadFile(path, limits.MetaBytes)
	if err != nil {
		return nil, err
	}
	p, err := parse(data, filepath.Dir(path), defaults)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p.Name = cmp.Or(p.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	return p, nil
}

func parse(data []byte, dir string, defaults runner.Target) (*Plan, error) {
	f, err := decode(plain.Decode(data)) // The fingerprint stays that of the raw bytes, as journals hold it.
	if err != nil {
		return nil, err
	}
	p := &Plan{Name: f.Name, Title: f.Title, Baseline: f.Baseline, Seed: (*int)(f.Seed), Dir: dir}
	if p.Arms, err = f.arms(defaults); err != nil {
		return nil, err
	}
	if p.Baseline != "" && !slices.ContainsFunc(p.Arms, func(a Arm) bool { return a.Name == p.Baseline }) {
		return nil, fmt.Errorf("the baseline %q is no arm; the first is called %q", p.Baseline, p.Arms[0].Name)
	}
	load, err := f.Workload.load(dir)
	if err == nil {
		p.Workloads, err = load.Workloads()
	}
	if err != nil {
		return nil, fmt.Errorf("workload: %w", err)
	}
	p.Suite = load.Suite
	hash := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", data, p.Workloads[0].SuiteSHA256, defaults.Model))
	p.fingerprint = hex.EncodeToString(hash[:8])
	return p, runner.CheckSize(p.Workloads, len(p.Arms))
}

func (w *workload) load(dir string) (runner.Load, error) {
	load := runner.Load{
		API: w.API, InputTokens: ints(w.InputTokens), OutputTokens: ints(w.OutputTokens), Depths: ints(w.Depth),
		Concurrency: ints(w.Concurrency), Rates: w.Rate, Requests: int(w.Requests),
		Repeats: cmp.Or(int(w.Repeats), defaultRepeats), WarmCache: w.WarmCache, Facts: int(w.Facts),
		Temperature: w.Temperature, ExtraBody: string(w.ExtraBody),
	}
	err := load.SetWarmup((*int)(w.Warmup), w.WarmupTime)
	if path := w.Suite; path != "" && err == nil {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		load.Suite, err = prompt.ReadSuite(path)
	}
	return load, err
}

// Order returns the arms in the order of a round: forward, then backward, so
// that over two rounds a steady drift adds the same to each.
func (p *Plan) Order(round int) []Arm {
	arms := slices.Clone(p.Arms)
	if round%2 == 1 {
		slices.Reverse(arms)
	}
	return arms
}
