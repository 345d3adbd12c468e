package runner

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/prompt"
	"github.com/benchbook/benchbook/schema"
)

// Rebuild completes a load with the workload of an archived text run; what the
// load already has wins. The sentences say what is not as it was. The error asks
// for the lengths that neither tells.
func Rebuild(old *schema.Run, given Load) (Load, []string, error) {
	shape, load := gaps.ShapeOf(old), given
	limits := shape.Limits
	if given.Suite != nil {
		limits = rebuildSuite(old, &load)
	} else {
		load.InputTokens, load.OutputTokens = orOne(given.InputTokens, shape.InputTokens), orOne(given.OutputTokens, shape.OutputTokens)
		if err := askForLengths(old, &load); err != nil {
			return load, nil, err
		}
		load.Depths = orOne(given.Depths, shape.Depth)
		load.Requests = cmp.Or(given.Requests, min(shape.Requests, maxRequests))
		load.Facts = cmp.Or(given.Facts, min(shape.Facts, prompt.MaxFacts, slices.Min(load.InputTokens)/tokensPerFact))
		load.WarmCache = given.WarmCache || old.Workload.Cache == schema.CacheWarm
	}
	if len(given.Concurrency)+len(given.Rates) == 0 {
		// An offline benchmark may hand over more requests at once than the runner can hold open.
		load.Concurrency, load.Rates = orOne(nil, min(shape.Concurrency, maxConcurrency)), orOne(nil, shape.Rate)
	}
	if old.Source.Format == record.Name {
		load.API = cmp.Or(given.API, old.Setting(record.SettingAPI))
		load.ExtraBody = cmp.Or(given.ExtraBody, old.Setting(record.SettingExtraBody))
		if old.Workload.Suite != "" && given.Suite == nil {
			limits = append(limits, "If you have that suite's file, --suite repeats the run exactly.")
		}
	} else if old.Setting("thinking") == "off" && given.ExtraBody == "" {
		limits = append(limits, `The old run had thinking off. Many servers take --extra-body '{"chat_template_kwargs":{"enable_thinking":false}}' for that.`)
	}
	if t, err := strconv.ParseFloat(old.Setting(record.SettingTemperature), 64); err == nil && given.Temperature == nil {
		load.Temperature = &t
	}
	return load, append(limits, departures(&shape, &load)...), nil
}

func orOne[T comparable](given []T, old T) []T {
	if len(given) > 0 || old == *new(T) {
		return given
	}
	return []T{old}
}

func askForLengths(old *schema.Run, load *Load) error {
	var flags []string
	if len(load.InputTokens) == 0 {
		flags = append(flags, "--input-tokens")
	}
	if len(load.OutputTokens) == 0 {
		flags = append(flags, "--output-tokens")
	}
	if flags == nil {
		return nil
	}
	return fmt.Errorf("the run %s does not record how long its requests were; give %s", old.ID, strings.Join(flags, " and "))
}

func rebuildSuite(old *schema.Run, load *Load) []string {
	if limit, err := strconv.Atoi(old.Setting(record.SettingMaxTokens)); err == nil {
		load.OutputTokens = orOne(load.OutputTokens, limit)
	}
	if name := (&record.Workload{SuiteSHA256: load.Suite.SHA256}).Suite(); name != old.Workload.Suite {
		return []string{fmt.Sprintf("The suite %q is not the old run's workload, so the two are not ranked together.", name)}
	}
	return nil
}

// departures names what the user has changed, which takes the new run out of the
// old one's cohort.
func departures(shape *gaps.Shape, load *Load) []string {
	var changed []string
	note := func(name string, old int, now []int) {
		if old > 0 && len(now) > 0 && !slices.Equal(now, []int{old}) {
			changed = append(changed, fmt.Sprintf("The %s was %d in the old run, so the two are not like for like.", name, old))
		}
	}
	if load.Suite == nil {
		note("input length", shape.InputTokens, load.InputTokens)
		note("output length", shape.OutputTokens, load.OutputTokens)
		note("depth", shape.Depth, load.Depths)
	}
	note("concurrency", shape.Concurrency, load.Concurrency)
	return changed
}

// SeedOf returns the seed of one of our own runs, which gives the same prose again.
func SeedOf(old *schema.Run) (int64, bool) {
	i := slices.IndexFunc(old.Details, func(d schema.Detail) bool { return d.Pointer == "/seed" })
	if i < 0 || old.Source.Format != record.Name {
		return 0, false
	}
	seed, err := strconv.ParseInt(old.Details[i].Value, 10, 64)
	return seed, err == nil
}
