package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/secret"
)

var errTooManyArms = fmt.Errorf("the plan has more than %d arms", maxArms)

// arms returns each listed arm at each point of the grid.
func (f *file) arms(defaults runner.Target) ([]Arm, error) {
	listed, points := lo.CoalesceSliceOrEmpty(f.Arms, []arm{{}}), lo.CoalesceSliceOrEmpty(f.Grid, grid{nil})
	switch {
	case len(f.Arms)+len(f.Grid) == 0:
		return nil, errors.New(`a plan needs "arms" or a "grid"`)
	case len(listed)*len(points) > maxArms:
		return nil, errTooManyArms
	}
	var arms []Arm
	for i, entry := range listed {
		if entry.Name == "" && len(f.Arms) > 0 {
			return nil, fmt.Errorf("arm %d has no name", i+1)
		}
		for _, point := range points {
			a, err := build(entry, &f.server, point, defaults)
			if err != nil {
				return nil, fmt.Errorf("arm %q: %w", a.Name, err)
			}
			if slices.ContainsFunc(arms, func(other Arm) bool { return other.Name == a.Name }) {
				return nil, fmt.Errorf("two arms are called %q", a.Name)
			}
			arms = append(arms, a)
		}
	}
	return arms, nil
}

func build(entry arm, shared *server, point []setting, defaults runner.Target) (Arm, error) {
	own := &entry.server
	settings := lo.Assign(defaults.Stated.Settings, shared.Stated.Settings, own.Stated.Settings)
	var levels []string
	for _, s := range point {
		settings[s.name] = s.value
		levels = append(levels, s.name+"="+flags.WithoutFolders(s.value))
	}
	words := lo.Compact(append(strings.Fields(entry.Name), strings.Join(levels, ",")))
	a := Arm{Name: strings.Join(words, " "), Target: defaults}

	t := &a.Target
	t.URL, t.Model = cmp.Or(own.URL, shared.URL), cmp.Or(own.Model, shared.Model, defaults.Model)
	t.Remote, t.Wait = own.Remote || shared.Remote || defaults.Remote, cmp.Or(own.StartTimeout, shared.StartTimeout, defaults.Wait)
	texts := []*string{&t.URL, &t.Model}
	for name, fact := range t.Stated.Facts() {
		*fact, texts = cmp.Or(*own.Stated.Facts()[name], *shared.Stated.Facts()[name], *fact), append(texts, fact)
	}
	command := own.Command
	if len(command) == 0 && own.URL == "" {
		command = shared.Command
	}
	if len(command) == 0 && len(entry.Args) > 0 {
		return a, errors.New(`it has "args" but no "command"`)
	}
	written := slices.Concat(command, entry.Args)
	t.Command, t.Stated.Settings = slices.Clone(written), settings
	a.Env = lo.MapToSlice(lo.Assign(shared.Env, own.Env), func(name, value string) string { return name + "=" + value })
	private := privateSettings(settings, slices.Concat(a.Env, written))
	if name, found := lo.Find(private, func(name string) bool { return has(point, name) }); found {
		a.Name = entry.Name // The rest of the name holds the value.
		return a, fmt.Errorf(`{%s} is used as a key or an address, and a grid's values name its arms in the record; give it under "arms"`, name)
	}
	err := fill(slices.Concat(texts, lo.ToSlicePtr(t.Command), lo.ToSlicePtr(a.Env)), settings, point)
	for _, name := range private {
		settings[name] = secret.Blank
	}
	dropAliases(settings, written, t.Command)
	return a, cmp.Or(err, a.resolveAddress(defaults.URL))
}

// dropAliases removes each setting that only fills a flag which is recorded under another
// name, as ub does in "-ub {ub}". With both, no two arms would differ in one setting alone.
func dropAliases(settings map[string]string, written, filled []string) {
	recorded := flags.Settings(filled)
	maps.DeleteFunc(settings, func(name, _ string) bool {
		i := slices.Index(written, "{"+name+"}")
		if i < 1 || !flags.Known(written[i-1]) || recorded[name] != "" {
			return false
		}
		return !maps.Equal(recorded, flags.Settings(slices.Concat(filled[:i-1], filled[i+1:])))
	})
}

// privateSettings returns the settings that an environment and a command use as a key or an address, whatever their names.
func privateSettings(settings map[string]string, words []string) []string {
	words = replaceIn(words, "/", "_", `\`, "_") // Without separators no word is a path, whose folders would be removed too.
	written, recorded := strings.Join(words, " "), strings.Join(new(runner.Target).Recordable(words), " ")
	return slices.DeleteFunc(slices.Sorted(maps.Keys(settings)), func(name string) bool {
		return strings.Count(recorded, "{"+name+"}") == strings.Count(written, "{"+name+"}")
	})
}

func (a *Arm) resolveAddress(fallback string) error {
	t := &a.Target
	takesPort := slices.ContainsFunc(slices.Concat(t.Command, a.Env), func(s string) bool { return strings.Contains(s, portMark) })
	if takesPort && len(t.Command) > 0 {
		fallback = ownAddress
	}
	switch t.URL = cmp.Or(t.URL, fallback); {
	case t.URL == "":
		return errors.New(`it needs a "url", or a "command" that listens on {port}`)
	case strings.Contains(t.URL, portMark) && (!takesPort || len(t.Command) == 0):
		return errors.New("its url has {port}, but no command is given that port")
	case t.Remote && t.Stated.Hardware == "":
		return errors.New(`it is remote, so it needs "hardware"`)
	case len(t.Command) > 0:
		t.Wait = cmp.Or(t.Wait, defaultStartTimeout)
	}
	_, err := client.New(strings.ReplaceAll(t.URL, portMark, "1"), t.Key, t.Timeout)
	return err
}

// placeholder also matches a shell's ${NAME}, to leave it alone, and not the braces of JSON.
var placeholder = regexp.MustCompile(`\$?\{[A-Za-z_][\w-]*\}`)

// fill puts settings in the place of their names in braces. It refuses a grid that would put different labels on the same server.
func fill(texts []*string, settings map[string]string, point []setting) (err error) {
	used := map[string]bool{}
	for _, text := range texts {
		*text = placeholder.ReplaceAllStringFunc(*text, func(mark string) string {
			if mark[0] == '$' || mark == portMark {
				return mark
			}
			name := mark[1 : len(mark)-1]
			if used[name] = true; !lo.HasKey(settings, name) {
				err = fmt.Errorf("%s is neither in the grid nor in the settings", mark)
			}
			return settings[name]
		})
	}
	if s, found := lo.Find(point, func(s setting) bool { return !used[s.name] }); found && err == nil {
		return fmt.Errorf("nothing uses {%s}, so every value of it would measure the same server", s.name)
	}
	return err
}
