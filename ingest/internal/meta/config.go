package meta

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/catalog"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// Config is benchbook.yaml. Its zero value is that of an archive without one.
type Config struct {
	schema.Config
	Machines []schema.Machine
	Metrics  []schema.Definition
	Views    []schema.View
	Targets  []schema.Target
	Catalog  catalog.Catalog

	aliases     aliases
	levels      map[schema.Rule]schema.Level
	acceptances []acceptance
	ignore      []string
	paths       []*pathRule
}

// ReadConfig reads benchbook.yaml.
func ReadConfig(file string, text []byte) (*Config, []schema.Finding) {
	doc := parse(file, text, "config")
	root := doc.root
	c := &Config{aliases: readAliases(root.Get("aliases")), levels: map[schema.Rule]schema.Level{}, ignore: root.Get("ignore").Texts()}
	c.Title, c.Description = root.Get("title").Text(), root.Get("description").Text()
	c.BaseURL, c.Currency = root.Get("base_url").Text(), root.Get("currency").Text()
	for _, n := range root.Get("sources").Items() {
		source := path.Clean(strings.TrimPrefix(n.Text(), "/"))
		if c.Sources = append(c.Sources, source); !fs.ValidPath(source) {
			doc.expect(n, "a path within the archive")
		}
	}
	c.readCatalog(doc)
	c.readMetrics(doc)
	if repository := root.Get("repository"); repository.Known() {
		c.Repository = schema.Repository{
			URL:    strings.TrimSuffix(strings.TrimRight(repository.Get("url").Text(), "/"), ".git"),
			Branch: cmp.Or(repository.Get("branch").Text(), "main"),
			Path:   cmp.Or(repository.Get("path").Text(), "archive"),
		}
		if c.Sources != nil && repository.Get("path") == nil {
			c.Repository.Path = "."
		}
	}
	for _, n := range root.Get("machines").Items() {
		c.readMachine(n)
	}
	for _, level := range root.Get("rules").Items() {
		c.levels[schema.Rule(level.Key())] = schema.Level(level.Text())
	}
	for _, n := range root.Get("paths").Items() {
		c.readPathRules(doc, n)
	}
	patterns := root.Get("ignore").Items()
	for _, n := range root.Get("accept").Items() {
		c.acceptances = append(c.acceptances, readAcceptance(n))
		patterns = append(patterns, n.Get("path"))
	}
	for _, n := range patterns {
		if !doublestar.ValidatePattern(n.Text()) {
			doc.expect(n, "a valid pattern")
		} else if strings.Count(n.Text(), "{") > limits.BraceGroups {
			doc.reject(n, "%s has more than the limit of %d groups in braces", n.Pointer(), limits.BraceGroups)
		}
	}
	if doc.findings == nil {
		c.readViews(doc)
	}
	if doc.findings != nil {
		return new(Config), doc.findings
	}
	return c, nil
}

func (c *Config) readMachine(n *tree.Node) {
	number := func(key string) float64 { return lo.FromPtr(n.Get(key).FloatPtr()) }
	m := schema.Machine{Name: names.Clean(n.Key()), BandwidthGBs: number("bandwidth_gb_s"), Price: number("price"), PricePerHour: number("price_per_hour")}
	for _, part := range [][2]string{
		{"CPU", "cpu"}, {"GPUs", "gpus"}, {"Memory", "memory"}, {"Platform", "platform"}, {"Storage", "storage"}, {"OS", "os"},
	} {
		m.Spec = format.AppendDetail(m.Spec, part[0], n.Get(part[1]))
	}
	for _, other := range append(n.Get("aliases").Texts(), m.Name) {
		c.aliases[[2]string{schema.FieldHardware, other}] = alias{m.Name, n.Line()}
	}
	c.Machines = append(c.Machines, m)
}

// DescribesLayout reports whether the config has path rules or sources, as that of a
// repository does which keeps other data beside its results.
func (c *Config) DescribesLayout() bool { return c.paths != nil || c.Sources != nil }

// Ignores reports whether a file or folder is ignored.
func (c *Config) Ignores(file string) bool {
	return slices.ContainsFunc(c.ignore, func(pattern string) bool {
		return layout.Reaches(pattern, file) && matches(pattern, file, c.ID(file))
	})
}

// matches takes a pattern as relative to the archive or to results/. One without
// a slash fits a name in any folder, and one that fits a folder fits all in it.
func matches(pattern, file, id string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = path.Clean(strings.TrimPrefix(pattern, "/")) + "/**"
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern, id)
}
