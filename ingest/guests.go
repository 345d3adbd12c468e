package ingest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A guest is somebody else's archive among the results: a folder with a config of its own, or that for uploads.
// Its config holds for its files alone. Of the host's, only the path rules that start with
// the folder do, and the aliases that are not about hardware.
type guest struct {
	// host is nil for the top archive, and hostRules has those of its rules that hold.
	host      *loader
	hostRules *meta.Config
	// dir is the folder, and prefix what the host puts before the guest's own ids.
	dir, prefix string
	// renamed maps the names of its machines that others have too to those that they get.
	renamed map[string]string
}

// rel returns a file's path within the archive that the loader lists.
func (l *loader) rel(file string) string { return strings.TrimPrefix(file, l.dir+"/") }

// listGuest lists the results of a guest's folder.
func (l *loader) listGuest(dir string) []*entry {
	host := cmp.Or(l.host, l)
	g := &loader{shared: l.shared}
	g.guest = guest{host: host, hostRules: host.config.Within(host.config.ID(dir)), dir: dir, renamed: map[string]string{}}
	l.guests = append(l.guests, g)
	g.readConfig()
	host.report(host.config.Admit(g.config, dir)...)
	root := dir
	if info, err := l.stat(path.Join(dir, layout.Results)); err == nil && info.IsDir() && !g.inPlace() {
		root = path.Join(dir, layout.Results)
	}
	g.prefix = host.config.ID(root) + "/"
	return g.listFolder(root, nil)
}

// admitGuests joins each guest's resolved files to the archive.
func (l *loader) admitGuests(archive *schema.Config) {
	if len(l.guests) == 0 {
		return
	}
	files := map[*loader][]*format.Output{}
	for _, e := range l.entries {
		files[e.owner] = append(files[e.owner], e.out)
	}
	taken := l.machineNames(files[l])
	for _, g := range l.guests {
		for name := range g.machineNames(files[g]) {
			if taken[name] {
				g.renamed[name] = name + " (" + g.guestName() + ")"
			}
			taken[name] = true
		}
		for _, out := range files[g] {
			g.admitFile(out)
		}
		g.confineReferences(files[g])
		l.config.Machines = append(l.config.Machines, g.guestMachines(archive)...)
	}
}

func (l *loader) guestName() string {
	if path.Base(l.dir) == layout.Contributed {
		return "a contributor"
	}
	return strings.TrimSuffix(l.host.config.ID(l.dir), "/archive")
}

func (l *loader) machineName(name string) string { return cmp.Or(l.renamed[name], name) }

func (l *loader) machineNames(files []*format.Output) map[string]bool {
	names := map[string]bool{}
	for _, m := range l.config.Machines {
		names[m.Name] = true
	}
	for _, out := range files {
		for _, r := range out.File.Runs {
			names[r.Hardware.Value] = true
		}
	}
	delete(names, "")
	return names
}

// admitFile credits a file to the guest, and keeps its machines apart from those of others.
func (l *loader) admitFile(out *format.Output) {
	credit := &out.File.Credit
	if credit.Publisher == "" {
		credit.Publisher = cmp.Or(l.config.Title, l.guestName())
		credit.Source = cmp.Or(credit.Source, l.config.Repository.URL, l.config.BaseURL)
	}
	for i := range out.Machines {
		out.Machines[i].Name = l.machineName(out.Machines[i].Name)
	}
	for _, r := range out.File.Runs {
		if r.SourceOf(schema.FieldHardware).File != layout.Config { // The host may say that two are one.
			r.Hardware.Value = l.machineName(r.Hardware.Value)
		}
		l.host.config.RenameShared(r)
	}
}

// confineReferences makes what the guest's runs supersede, repeat or measure again the guest's own.
func (l *loader) confineReferences(files []*format.Output) {
	known := map[string]bool{}
	for _, out := range files {
		known[out.ID] = true
		for _, d := range out.Drafts {
			known[d.ID], known[d.Key] = true, true
		}
	}
	for _, out := range files {
		confine := func(target string) string {
			if beside := path.Join(path.Dir(out.ID), target); !known[l.prefix+target] && known[beside] {
				return beside
			}
			if target == "" || known[target] {
				return target
			}
			return l.prefix + target
		}
		for _, d := range out.Drafts {
			d.Declared, d.Remeasures = confine(d.Declared), confine(d.Remeasures)
			for i, target := range d.Supersedes {
				d.Supersedes[i] = confine(target)
			}
		}
	}
}

// guestMachines returns those of the guest's config. An archive has one currency, so prices in another are left out.
func (l *loader) guestMachines(archive *schema.Config) []schema.Machine {
	priced := func(m schema.Machine) bool { return m.Price+m.PricePerHour > 0 }
	if archive.Currency == "" && !slices.ContainsFunc(l.host.config.Machines, priced) {
		archive.Currency = l.config.Currency
	}
	machines := slices.Clone(l.config.Machines)
	foreign := l.config.Currency != "" && l.config.Currency != archive.Currency && slices.ContainsFunc(machines, priced)
	if foreign {
		message := fmt.Sprintf("its prices are left out, as they are in %s and the archive's are not", plain.Line(l.config.Currency))
		l.report(meta.Unmatched(path.Join(l.dir, layout.Config), nil, message, "Convert them in this file, and change its currency."))
	}
	for i := range machines {
		if machines[i].Name = l.machineName(machines[i].Name); foreign {
			machines[i].Price, machines[i].PricePerHour = 0, 0
		}
	}
	return machines
}

// guestNotes reads the guest's notes, which are about its own runs. Those for its home page go to
// the pages of its machines, and each says whose it is.
func (l *loader) guestNotes(all []*schema.Run) (notes []schema.PageNote) {
	runs := lo.Filter(all, func(r *schema.Run, _ int) bool { return layout.Within(r.Source.File, l.dir) })
	machines := lo.Compact(lo.Uniq(lo.Map(runs, func(r *schema.Run, _ int) string { return r.Hardware.String() })))
	for _, note := range l.readNotes(runs) {
		note.Markdown = "From " + plain.Code(cmp.Or(l.config.Title, l.guestName())) + ":\n\n" + note.Markdown
		if note.Page != "home" || len(machines) == 0 {
			notes = append(notes, note)
			continue
		}
		for _, machine := range machines {
			notes = append(notes, schema.PageNote{Page: "hardware", Subject: machine, File: note.File, Markdown: note.Markdown})
		}
	}
	return notes
}
