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
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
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

	f := filler{settings: settings}
	t := &a.Target
	t.URL, t.Model = f.fill(own.URL, shared.URL), f.fill(own.Model, shared.Model, defaults.Model)
	t.Remote = own.Remote || shared.Remote || defaults.Remote
	t.Wait = cmp.Or(own.StartTimeout, shared.StartTimeout, defaults.Wait)
	t.Stated = record.Setup{Settings: settings}
	for _, field := range schema.SetupFields() {
		of := func(s *record.Setup) *string { return s.Facts()[field.Name] }
		*of(&t.Stated) = f.fill(*of(&own.Stated), *of(&shared.Stated), *of(&defaults.Stated))
	}
	command := own.Command
	if len(command) == 0 && own.URL == "" {
		command = shared.Command
	}
	written := slices.Concat(command, entry.Args)
	for _, word := range written {
		t.Command = append(t.Command, f.fill(word))
	}
	env := lo.Assign(shared.Env, own.Env)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		a.Env = append(a.Env, name+"="+f.fill(env[name]))
	}
	if err := hidePrivate(settings, point, written, env); err != nil {
		a.Name = entry.Name // The rest of the name holds the value.
		return a, err
	}
	dropAliases(settings, written, t.Command)
	if len(command) == 0 && len(entry.Args) > 0 {
		return a, errors.New(`it has "args" but no "command"`)
	}
	return a, cmp.Or(f.err, f.unused(point), a.resolveAddress(defaults.URL))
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

// hidePrivate blanks the settings that the command or the environment uses as a key
// or an address, whatever their names. It refuses such a value in the grid.
func hidePrivate(settings map[string]string, point []setting, command []string, env map[string]string) error {
	words := slices.Clone(command)
	for name, value := range env {
		words = slices.Insert(words, 0, name+"="+value)
	}
	words = replaceIn(words, "/", "_", `\`, "_") // Without separators no word is a path, whose folders would be removed too.
	written, recorded := strings.Join(words, " "), strings.Join(new(runner.Target).Recordable(words), " ")
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if mark := "{" + name + "}"; strings.Count(recorded, mark) == strings.Count(written, mark) {
			continue
		}
		if has(point, name) {
			return fmt.Errorf(`{%s} is used as a key or an address, and a grid's values name its arms in the record; give it under "arms"`, name)
		}
		settings[name] = secret.Blank
	}
	return nil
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

// A filler puts settings in the place of their names in braces.
type filler struct {
	settings map[string]string
	used     []string
	err      error
}

// placeholder leaves alone a shell's ${NAME} and the braces of JSON.
var placeholder = regexp.MustCompile(`\$?\{[A-Za-z_][\w-]*\}`)

// fill completes the first text that is not empty.
func (f *filler) fill(texts ...string) string {
	return placeholder.ReplaceAllStringFunc(cmp.Or(texts...), func(mark string) string {
		if mark[0] == '$' || mark == portMark {
			return mark
		}
		name := mark[1 : len(mark)-1]
		value, known := f.settings[name]
		if !known {
			f.err = fmt.Errorf("%s is neither in the grid nor in the settings", mark)
		}
		f.used = append(f.used, name)
		return value
	})
}

// unused refuses a grid that would put different labels on the same server.
func (f *filler) unused(point []setting) error {
	for _, s := range point {
		if !slices.Contains(f.used, s.name) {
			return fmt.Errorf("nothing uses {%s}, so every value of it would measure the same server", s.name)
		}
	}
	return nil
}
