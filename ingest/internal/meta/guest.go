package meta

import (
	"fmt"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// Admit takes in the config of another archive that lies in dir. Its acceptances hold within
// that folder, but never for a credential.
func (c *Config) Admit(guest *Config, dir string) (findings []schema.Finding) {
	for _, a := range guest.acceptances {
		if a.dir = dir; a.rule != schema.RuleSecret {
			c.acceptances = append(c.acceptances, a)
		}
	}
	for _, own := range guest.Metrics {
		i := slices.IndexFunc(c.Metrics, func(d schema.Definition) bool { return d.Name == own.Name })
		if i < 0 {
			c.Metrics = append(c.Metrics, own)
		} else if c.Metrics[i] != own {
			findings = append(findings, schema.Finding{
				Rule: schema.RuleSchema, Level: schema.Error, File: path.Join(dir, layout.Config),
				Message: fmt.Sprintf("the archive defines the metric %q in another way", own.Name), Remedy: "Rename it in one of the two configs.",
			})
		}
	}
	schema.Declare(c.Metrics)
	return findings
}

// Within returns the path rules whose patterns start with a folder's id, as a config.
func (c *Config) Within(folder string) *Config {
	return &Config{paths: lo.Filter(c.paths, func(rule *pathRule, _ int) bool { return layout.Within(rule.match.Text(), folder) })}
}

// RenameShared applies the aliases of names that mean the same to every owner: all but those of hardware.
func (c *Config) RenameShared(r *schema.Run) {
	for _, field := range schema.SetupFields() {
		if field.Name != schema.FieldHardware && field.Name != schema.FieldAccelerator {
			c.aliases.rename(field.Name, field.Fact(r))
		}
	}
}
