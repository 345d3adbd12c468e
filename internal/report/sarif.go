package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/schema"
)

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID          schema.Rule `json:"id"`
		Description sarifText   `json:"shortDescription"`
		Default     struct {
			Level schema.Level `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    schema.Rule  `json:"ruleId"`
		RuleIndex int          `json:"ruleIndex"`
		Level     schema.Level `json:"level"`
		Message   sarifText    `json:"message"`
		Locations [1]struct {
			Physical struct {
				Artifact struct {
					URI string `json:"uri"`
				} `json:"artifactLocation"`
				Region struct {
					StartLine int `json:"startLine"`
				} `json:"region"`
			} `json:"physicalLocation"`
		} `json:"locations"`
	}
)

// escapeLinks keeps a file's text from becoming a link in a SARIF message.
var escapeLinks = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// SARIF writes a SARIF 2.1.0 log. Accepted findings are left out: GitHub's code
// scanning ignores SARIF's suppressions, and would open an alert for each.
func (r *Report) SARIF(w io.Writer) error {
	var run sarifRun
	run.Tool.Driver.Name = "benchbook"
	rules := schema.Rules()
	for _, info := range rules {
		rule := sarifRule{ID: info.Rule, Description: sarifText{info.Meaning}}
		rule.Default.Level = info.Level
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, rule)
	}
	for _, f := range r.open() {
		result := sarifResult{
			RuleID: f.Rule, RuleIndex: slices.IndexFunc(rules, func(info schema.RuleInfo) bool { return info.Rule == f.Rule }),
			Level: f.Level, Message: sarifText{escapeLinks.Replace(sentence(f) + ". " + f.Remedy)},
		}
		place := &result.Locations[0].Physical
		place.Artifact.URI, place.Region.StartLine = (&url.URL{Path: r.path(f)}).String(), max(1, f.Line)
		run.Results = append(run.Results, result)
	}
	return writeJSON(w, &sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}
