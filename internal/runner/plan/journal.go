package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
)

// A journal is the state of a plan that has work left. It is a hidden file,
// which no load reads, and is replaced whole after every round.
//
// After an interruption the runs that changed are written to a record. A run that goes on
// afterwards is published again, and supersedes the earlier copy.
type journal struct {
	Record *record.Record `json:"record"`
	// Revisions counts the changes to each run, by its id.
	Revisions map[string]int `json:"revisions"`
	Published []publication  `json:"published"`
	// Finished marks a plan that has ended, and is kept to retry its failed runs.
	Finished bool `json:"finished,omitzero"`

	stateFile `json:"-"`
}

// A publication is a record in the archive, with the revisions of its runs.
type publication struct {
	Name      string         `json:"name"`
	Revisions map[string]int `json:"revisions"`
}

// A stateFile is a hidden JSON file among the results.
type stateFile struct {
	archive afero.Fs
	path    string
}

var errJournal = errors.New("cannot keep the plan's progress")

// beside returns another file of the same folder.
func (f stateFile) beside(name string) stateFile {
	return stateFile{f.archive, path.Join(path.Dir(f.path), name)}
}

func (f stateFile) read(state any) error {
	data, err := afero.ReadFile(f.archive, f.path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, state, jsontext.AllowInvalidUTF8(true))
}

func (f stateFile) write(state any) error {
	data, err := json.Marshal(state, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = disk.Replace(f.archive, f.path, data)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errJournal, err)
	}
	return nil
}

func (f stateFile) remove() error {
	if err := f.archive.Remove(f.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// journalPath finds the journal of a plan that was begun in one of the sources. Its records continue
// each other by name, so they stay together there.
func journalPath(archive afero.Fs, p *Plan) string {
	name := ".benchbook-plan-" + p.fingerprint + ".tmp"
	for _, source := range layout.Sources(archive) {
		if begun, _ := afero.Exists(archive, path.Join(".", source, name)); begun {
			return path.Join(".", source, name)
		}
	}
	return path.Join(layout.ResultsDir(archive), name)
}

// resume reads a plan's journal. It returns nil if there is none.
func resume(state stateFile, p *Plan) (*journal, error) {
	j := &journal{stateFile: state}
	err := j.read(j)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && !j.matches(p) {
		err = errors.New("it does not hold this plan's runs")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot resume from %s: %w; --restart begins again", j.path, err)
	}
	for _, run := range j.Record.Runs {
		run.Rounds = slices.DeleteFunc(run.Rounds, func(r record.Round) bool { return r.Interrupted })
	}
	// Forget a record that was never written, or that the user has removed.
	j.Published = slices.DeleteFunc(j.Published, func(pub publication) bool {
		_, err := j.archive.Stat(path.Join(path.Dir(j.path), pub.Name))
		return errors.Is(err, fs.ErrNotExist)
	})
	return j, nil
}

func (j *journal) matches(p *Plan) bool {
	if j.Record == nil || j.Record.Study == nil || j.Revisions == nil {
		return false
	}
	return slices.EqualFunc(j.Record.Runs, p.emptyRuns(), func(got, want *record.Run) bool {
		return got != nil && got.ID == want.ID && got.Arm == want.Arm && got.Workload.Requests == want.Workload.Requests
	})
}

// changed counts a revision of runs that have grown or failed, and saves the journal.
func (j *journal) changed(runs ...*record.Run) error {
	for _, run := range runs {
		j.Revisions[run.ID]++
	}
	return j.write(j)
}

// publish writes the runs that have changed since they were last published. It
// returns the record's path, or "" if there were none.
func (j *journal) publish(subject string) (string, error) {
	rec := *j.Record
	rec.Runs = nil
	pub := publication{Name: runner.NewName(subject), Revisions: map[string]int{}}
	for _, run := range j.Record.Runs {
		revision, known := j.Revisions[run.ID], 0
		run.Supersedes = ""
		for _, earlier := range j.Published {
			if r, has := earlier.Revisions[run.ID]; has {
				known, run.Supersedes = r, earlier.Name+"/"+run.ID
			}
		}
		if revision > known && attempted(run) {
			rec.Runs, pub.Revisions[run.ID] = append(rec.Runs, run), revision
		}
	}
	if len(rec.Runs) == 0 {
		return "", nil
	}
	// Write the journal first, so that a kill in between cannot cause a second copy.
	// The record is saved even if that fails.
	j.Published = append(j.Published, pub)
	journalErr := j.write(j)
	name, err := runner.Save(j.archive, path.Dir(j.path), pub.Name, &rec)
	return name, errors.Join(err, journalErr)
}

func attempted(run *record.Run) bool { return len(run.Rounds) > 0 || run.Failure != "" }
