package schema

import (
	"fmt"
	"slices"
	"strings"
)

// An Archive is everything that was read from an archive folder, audited.
type Archive struct {
	Config Config
	// Files holds the result files, by path.
	Files []*File
	// Others holds the files among them that give no results, by path.
	Others []OtherFile
	// Runs are in the order of their files, and of their rows within a file.
	Runs    []*Run
	Studies []*Study
	// Machines holds the machines that have a specification, by name.
	Machines []Machine
	Notes    []PageNote
	Theme    Theme
	// Views and Targets are those of the config, in its order.
	Views   []View
	Targets []Target
	// Findings has errors first, then warnings and notes, each by file and line.
	Findings []Finding
	// Sizes looks up a run's model and devices in the config and the catalogue. The run may be made up.
	Sizes func(*Run) Sizes `json:"-"`
}

// Config is the part of benchbook.yaml that outlives loading.
type Config struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	// BaseURL is the address that the site is published at.
	BaseURL    string     `json:"base_url"`
	Repository Repository `json:"repository"`
	// Currency is that of the machines' prices.
	Currency string `json:"currency"`
	// Sources lists the folders and files to read in place. It is nil in an archive of copies.
	Sources []string `json:"-"`
	// Uploads is the archive's folder for other people's results.
	Uploads string `json:"-"`
	// Gate is nil where the config has no such key.
	Gate *GateConfig `json:"-"`
}

// ID returns the id of a file, with which those of its runs start and which path rules
// match: its path below results/, or with Sources its whole path.
func (c *Config) ID(file string) string {
	if c.Sources != nil {
		return file
	}
	return strings.TrimPrefix(file, "results/")
}

// Repository says where source links point. Without a URL there are none.
type Repository struct {
	URL string `json:"url"`
	// Branch defaults to "main". Path, the archive's folder within the
	// repository, defaults to "archive".
	Branch string `json:"branch"`
	Path   string `json:"path"`
}

// A File is a result file, and what it says about all its runs.
type File struct {
	// Path is relative to the archive.
	Path   string
	Format string
	Runs   []*Run
	Credit Credit
	// Notes are the publisher's caveats, and Definitions their terms.
	Notes       []string
	Definitions []Detail
	// Redacted marks a copy whose credentials were blanked when it was added.
	Redacted bool
	// Mapped marks a file that a rule or a sidecar gives a map, and Encoding is the one that they state.
	Mapped   bool
	Encoding string
}

// Credit names who published a result, and on what terms.
type Credit struct {
	Publisher string `json:"publisher"`
	Source    string `json:"source"`
	Licence   string `json:"licence"`
}

// A Machine is the specification of one hardware name.
type Machine struct {
	Name string
	// Spec has entries such as "CPU" and "Memory", in the order to show them.
	Spec []Detail
	// Devices holds the installed accelerators, where the specification counts them.
	Devices Devices
	// BandwidthGBs, Price and PricePerHour are what the config states, or 0.
	BandwidthGBs, Price, PricePerHour float64
}

// A Study is the runs of one sweep or A/B file, or of files that name the same
// study.
type Study struct {
	// ID is the file's path below results/, or the name that the files give.
	ID    string
	Title string
	// Baseline is the arm that the others are measured against, if one is named.
	Baseline string
	// Arms are in the order of their first runs. They are empty if the runs
	// name no arms.
	Arms    []*Arm
	Runs    []*Run
	Claims  []Claim
	Details []Detail
	Notes   []string
}

// An Arm is one setup of a study, with the facts that belong to all its runs.
type Arm struct {
	Name string
	// File is the file that the pointers below lead into.
	File    string
	Metrics []Metric
	Gates   []Gate
	Details []Detail
}

// A Claim is a speed-up that the publisher of a study states.
type Claim struct {
	// Run and Against are the ids of the two runs compared. Against is empty
	// where the reference is not in the archive.
	Run, Against string
	Metric, Stat string
	// Speedup is the stated ratio. Value and Reference are the two figures
	// behind it, or 0 where the claim does not repeat them.
	Speedup, Value, Reference float64
	// Headline marks the claim that the publisher leads with.
	Headline bool
	// Note is the publisher's explanation.
	Note   string
	Source Source
}

// A PageNote is Markdown that the owner wrote for one page.
type PageNote struct {
	// Page is "home", "hardware", "model", "study" or "run". Subject is the
	// name or id of what the page shows.
	Page, Subject string
	File          string
	Markdown      string
}

// Listed returns the runs without the other forms of a test that was saved in
// several. These are the runs to list and count.
func (a *Archive) Listed() []*Run {
	return slices.DeleteFunc(slices.Clone(a.Runs), func(r *Run) bool { return r.OtherForm })
}

// Blocked reports whether any finding stops a site or an export.
func (a *Archive) Blocked() bool {
	return slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.Blocks() })
}

// Find returns the run with that id, or the only run whose id ends in it.
// Tails that start after a slash are preferred, so "1" finds "a.csv/1" beside
// "a.csv/11".
func (a *Archive) Find(tail string) (*Run, error) {
	var whole, partial []*Run
	for _, r := range a.Runs {
		head, ok := strings.CutSuffix(r.ID, tail)
		switch {
		case !ok || tail == "":
		case head == "":
			return r, nil
		case strings.HasSuffix(head, "/"):
			whole = append(whole, r)
		default:
			partial = append(partial, r)
		}
	}
	if len(whole) == 0 {
		whole = partial
	}
	switch len(whole) {
	case 0:
		return nil, fmt.Errorf("no run has an id that ends in %q; `benchbook list` shows the ids", tail)
	case 1:
		return whole[0], nil
	}
	return nil, fmt.Errorf("%q fits %d runs, such as %q and %q; give more of the id", tail, len(whole), whole[0].ID, whole[1].ID)
}

// A Theme is what an archive's owner adds to every page. Each part is optional.
type Theme struct {
	Stylesheet, Logo Asset
	// Footer is Markdown.
	Footer Asset
}

// An Asset is a file of a Theme. Path is relative to the archive, and a copy in
// the site has the same. It is empty where there is no such file.
type Asset struct{ Path, Data string }
