// Package plan runs a sweep: several arms, each a server that is given or
// started, under the same workloads and in alternating order.
package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/runner"
)

// A Plan is a plan file, checked and with its grid spelled out.
type Plan struct {
	Name, Title, Baseline string
	// FixedSeed is a number, or "" where the plan leaves the seed open.
	FixedSeed string
	Arms      []Arm
	*runner.Job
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
	ownAddress          = "http://127.0.0.1:" + portMark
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
	p := &Plan{Name: f.Name, Title: f.Title, Baseline: f.Baseline, FixedSeed: f.Seed.text, Dir: dir}
	if _, err := strconv.ParseInt(cmp.Or(p.FixedSeed, "0"), 10, 64); err != nil {
		return nil, fmt.Errorf("line %d: the seed %q is not a whole number", f.Seed.line, p.FixedSeed)
	}
	if p.Arms, err = f.arms(defaults); err != nil {
		return nil, err
	}
	if p.Baseline != "" && !slices.ContainsFunc(p.Arms, func(a Arm) bool { return a.Name == p.Baseline }) {
		return nil, fmt.Errorf("the baseline %q is no arm; the first is called %q", p.Baseline, p.Arms[0].Name)
	}
	if p.Job, err = f.job(dir, len(p.Arms)); err != nil {
		return nil, fmt.Errorf("workload: %w", err)
	}
	hash := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", data, p.Workloads[0].SuiteSHA256, defaults.Model))
	p.fingerprint = hex.EncodeToString(hash[:8])
	return p, nil
}

// job reads the workload, whose keys are the flags of run.
func (f *file) job(dir string, arms int) (*runner.Job, error) {
	var load runner.Load
	flags := load.Flags()
	load.Repeats = 0 // A plan has another default than the flag.
	for _, key := range slices.Sorted(maps.Keys(f.Workload)) {
		name, value := strings.ReplaceAll(key, "_", "-"), f.Workload[key]
		if flags.Lookup(name) == nil {
			return nil, fmt.Errorf("line %d: unknown key %q", value.line, key)
		}
		if value.text != "" && flags.Set(name, value.as(flags.Lookup(name).Value.Type())) != nil {
			return nil, fmt.Errorf("line %d: %q is no value for %s; see --%s in the help of run", value.line, value.text, key, name)
		}
	}
	load.Repeats = cmp.Or(load.Repeats, defaultRepeats)
	if err := cmp.Or(load.TakeFlags(flags), load.ReadSuite(dir)); err != nil {
		return nil, err
	}
	return load.Job(arms)
}
