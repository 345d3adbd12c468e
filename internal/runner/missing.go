package runner

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/schema"
)

// explainMissing records why each figure or fact that the run lacks is absent.
func (s *Session) explainMissing(run *record.Run) {
	run.Missing = map[string]string{}
	has := lo.MapValues(run.Setup.Facts(), func(fact *string, _ string) bool { return *fact != "" })
	for name := range run.Setup.Settings {
		has[name] = true
	}
	metrics := run.Metrics()
	for i := range metrics {
		has[metrics[i].Name] = true
	}
	because := func(reason string, fields ...string) {
		for _, field := range fields {
			if !has[field] && run.Missing[field] == "" {
				run.Missing[field] = reason
			}
		}
	}

	const unreported = "the server does not report it"
	because("the server is not one that benchbook recognises; --engine names it", schema.FieldEngine)
	for _, f := range schema.SetupFields() {
		if f.Name != schema.FieldAccelerator { // The reason stands with gpu_count.
			because(unreported+"; --"+Flag(f)+" states it", f.Name)
		}
	}
	for _, name := range []string{schema.SettingContext, schema.SettingSlots, schema.SettingKVType} {
		because(unreported+"; --setting "+name+"=VALUE states it", name)
	}
	because(s.noGPUs+"; --accelerator states it", schema.SettingGPUCount)
	if !has[schema.Power] && len(lo.LastOrEmpty(run.Rounds).Telemetry.GPUPowerW) > 0 {
		because("the rounds were so short that each reading of power covers time before them", schema.Power, schema.Energy)
	}
	because(s.noGPUs, schema.Power, schema.GPUMemory, schema.Temperature)
	if s.remote != "" {
		because(s.remote, schema.HostMemory)
	}
	if !s.scraped {
		because("the server offers no /metrics; llama-server needs --metrics, and SGLang --enable-metrics", schema.QueueDepth)
	}
	because(unreported, schema.QueueDepth)
	if run.Status() == schema.Failed {
		return
	}
	if !has[schema.OutputTokens] {
		because("the server sent no usage, and chunks are not tokens",
			schema.OutputTokens, schema.DecodeTPS, schema.TotalOutputTPS, schema.Energy)
	}
	because(s.noGPUs, schema.Energy)
	because("each reply came as a single chunk", schema.DecodeTPS)
	because("the server sends no timings of its own, and time to first token is more than prefill", schema.PrefillTPS)
	if s.server.Engine == client.SGLang {
		because("SGLang reports it only with --enable-cache-report", schema.CachedTokens)
	}
	because(unreported, schema.CachedTokens)
	because("the server drafted no tokens, or does not count them", schema.DraftAcceptance)
}
