package meta

import (
	"fmt"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// Admit takes in the config of another archive that lies in dir. Its rules get their true
// place, and its acceptances hold within that folder, but never for a credential.
func (c *Config) Admit(guest *Config, dir string) (findings []schema.Finding) {
	file := path.Join(dir, layout.Config)
	for _, rule := range guest.paths {
		rule.stated.file = file
	}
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
			f := invalid(file, nil, fmt.Sprintf("the archive defines the metric %q in another way", own.Name))
			f.Remedy = "Rename it in one of the two configs."
			findings = append(findings, f)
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
