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
	// loader lists the folder with the guest's config.
	*loader
	// id is the folder's, and prefix what the host puts before the guest's own ids.
	id, prefix string
	// renamed maps the names of its machines that others have too to those that they get.
	renamed map[string]string
}

// rel returns a file's path within the archive that the loader lists.
func (l *loader) rel(file string) string { return strings.TrimPrefix(file, l.dir+"/") }

// listGuest lists the results of a guest's folder.
func (l *loader) listGuest(dir string) []*entry {
	host := cmp.Or(l.host, l)
	g := &guest{
		loader: &loader{fsys: l.fsys, dir: dir, host: host, config: new(meta.Config), gitignore: l.gitignore},
		id:     host.config.ID(dir), renamed: map[string]string{},
	}
	host.guests = append(host.guests, g)
	g.readConfig()
	host.report(host.config.Admit(g.config, dir)...)
	root := dir
	if info, err := l.stat(path.Join(dir, layout.Results)); err == nil && info.IsDir() && !g.inPlace() {
		root = path.Join(dir, layout.Results)
	}
	g.prefix = host.config.ID(root) + "/"
	entries, hostRules := g.listFolder(root, nil), host.config.Within(g.id)
	for _, e := range entries {
		if e.guest == nil {
			e.guest, e.id = g, host.config.ID(e.Path)
			e.stack = g.config.WithRules(strings.TrimPrefix(e.id, g.prefix), hostRules.WithRules(e.id, e.stack))
		}
	}
	return entries
}

// admitGuests joins each guest's resolved files to the archive.
func (l *loader) admitGuests(archive *schema.Config) {
	if len(l.guests) == 0 {
		return
	}
	files := map[*guest][]*format.Output{}
	for _, e := range l.entries {
		files[e.guest] = append(files[e.guest], e.out)
	}
	taken := machineNames(l.config, files[nil])
	for _, g := range l.guests {
		for name := range machineNames(g.config, files[g]) {
			if taken[name] {
				g.renamed[name] = name + " (" + g.name() + ")"
			}
			taken[name] = true
		}
		for _, out := range files[g] {
			g.admitFile(out)
		}
		g.confineReferences(files[g])
		l.config.Machines = append(l.config.Machines, g.machines(archive)...)
	}
}

func (g *guest) name() string {
	if path.Base(g.dir) == layout.Contributed {
		return "a contributor"
	}
	return strings.TrimSuffix(g.id, "/archive")
}

func (g *guest) machineName(name string) string { return cmp.Or(g.renamed[name], name) }

func machineNames(config *meta.Config, files []*format.Output) map[string]bool {
	names := map[string]bool{}
	for _, m := range config.Machines {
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
func (g *guest) admitFile(out *format.Output) {
	credit := &out.File.Credit
	if credit.Publisher == "" {
		credit.Publisher = cmp.Or(g.config.Title, g.name())
		credit.Source = cmp.Or(credit.Source, g.config.Repository.URL, g.config.BaseURL)
	}
	for i := range out.Machines {
		out.Machines[i].Name = g.machineName(out.Machines[i].Name)
	}
	for _, r := range out.File.Runs {
		if r.SourceOf(schema.FieldHardware).File != layout.Config { // The host may say that two are one.
			r.Hardware.Value = g.machineName(r.Hardware.Value)
		}
		g.host.config.RenameShared(r)
	}
}

// confineReferences makes what the guest's runs supersede, repeat or measure again the guest's own.
func (g *guest) confineReferences(files []*format.Output) {
	known := map[string]bool{}
	for _, out := range files {
		known[out.ID] = true
		for _, d := range out.Drafts {
			known[d.ID], known[d.Key] = true, true
		}
	}
	for _, out := range files {
		confine := func(target string) string {
			if beside := path.Join(path.Dir(out.ID), target); !known[g.prefix+target] && known[beside] {
				return beside
			}
			if target == "" || known[target] {
				return target
			}
			return g.prefix + target
		}
		for _, d := range out.Drafts {
			d.Declared, d.Remeasures = confine(d.Declared), confine(d.Remeasures)
			for i, target := range d.Supersedes {
				d.Supersedes[i] = confine(target)
			}
		}
	}
}

// machines returns those of the guest's config. An archive has one currency, so prices in another are left out.
func (g *guest) machines(archive *schema.Config) []schema.Machine {
	priced := func(m schema.Machine) bool { return m.Price+m.PricePerHour > 0 }
	if archive.Currency == "" && !slices.ContainsFunc(g.host.config.Machines, priced) {
		archive.Currency = g.config.Currency
	}
	machines := slices.Clone(g.config.Machines)
	foreign := g.config.Currency != "" && g.config.Currency != archive.Currency && slices.ContainsFunc(machines, priced)
	if foreign {
		message := fmt.Sprintf("its prices are left out, as they are in %s and the archive's are not", plain.Line(g.config.Currency))
		g.report(meta.Unmatched(path.Join(g.dir, layout.Config), nil, message, "Convert them in this file, and change its currency."))
	}
	for i := range machines {
		if machines[i].Name = g.machineName(machines[i].Name); foreign {
			machines[i].Price, machines[i].PricePerHour = 0, 0
		}
	}
	return machines
}

// notes reads the guest's notes, which are about its own runs. Those for its home page go to
// the pages of its machines, and each says whose it is.
func (g *guest) notes(archive *schema.Archive) (notes []schema.PageNote) {
	runs := lo.Filter(archive.Runs, func(r *schema.Run, _ int) bool { return strings.HasPrefix(r.Source.File, g.dir+"/") })
	subjects := meta.SubjectsOf(runs)
	var machines []string
	for _, r := range runs {
		subjects.Spell("study", r.Study, strings.TrimPrefix(r.Study, g.prefix))
		if name := r.Hardware.String(); r.Hardware.Value != "" && !slices.Contains(machines, name) {
			machines = append(machines, name)
		}
	}
	for name, renamed := range g.renamed {
		subjects.Spell("hardware", renamed, name)
	}
	for _, note := range g.readNotes(func() *meta.Subjects { return subjects }) {
		note.Markdown = "From " + plain.Code(cmp.Or(g.config.Title, g.name())) + ":\n\n" + note.Markdown
		if note.Page != "home" || machines == nil {
			notes = append(notes, note)
			continue
		}
		for _, machine := range machines {
			notes = append(notes, schema.PageNote{Page: "hardware", Subject: machine, File: note.File, Markdown: note.Markdown})
		}
	}
	return notes
}
