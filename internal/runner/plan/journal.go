package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
)

// A journal is the state of a plan that has work left. It is a hidden file,
// which no load reads, and is replaced whole after every round.
//
// After an interruption the runs that changed are written to a record. A run that goes on
// afterwards is published again, and supersedes the earlier copy.
type journal struct {
	Record record.Record `json:"record"`
	// Revisions counts the changes to each run, by its id.
	Revisions map[string]int `json:"revisions"`
	Published []publication  `json:"published"`
	// Finished marks a plan that has ended, and is kept to retry its failed runs.
	Finished bool `json:"finished,omitzero"`
}

// A publication is a record in the archive, with the revisions of its runs.
type publication struct {
	Name      string         `json:"name"`
	Revisions map[string]int `json:"revisions"`
}

var errJournal = errors.New("cannot keep the plan's progress")

func (s *Sweep) journalName() string { return ".benchbook-plan-" + s.Plan.fingerprint + ".tmp" }

// read, write, remove and lacks handle a JSON file in the sweep's folder.
func (s *Sweep) read(name string, state any) error {
	data, err := afero.ReadFile(s.Archive, path.Join(s.folder, name))
	return cmp.Or(err, json.Unmarshal(data, state, jsontext.AllowInvalidUTF8(true)))
}

func (s *Sweep) write(name string, state any) error {
	data, err := json.Marshal(state, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = disk.Replace(s.Archive, path.Join(s.folder, name), data)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errJournal, err)
	}
	return nil
}

func (s *Sweep) remove(name string) error { return s.Archive.Remove(path.Join(s.folder, name)) }

func (s *Sweep) lacks(name string) bool {
	_, err := s.Archive.Stat(path.Join(s.folder, name))
	return errors.Is(err, fs.ErrNotExist)
}

// open resumes the plan's journal, or starts one.
func (s *Sweep) open(header record.Record) error {
	// A plan may have been begun in one of the sources. Its records continue each other by name, so they stay together there.
	s.folder = lo.FindOrElse(layout.Sources(s.Archive), layout.ResultsDir(s.Archive), func(source string) bool {
		return layout.Has(afero.NewIOFS(s.Archive), source, s.journalName())
	})
	for _, arm := range s.Plan.Arms {
		for _, w := range s.Plan.Workloads {
			header.Runs = append(header.Runs, &record.Run{ID: arm.Name + "/" + runner.Key(&w), Arm: arm.Name, Workload: w})
		}
	}
	begun := !s.Restart && !s.lacks(s.journalName())
	if begun {
		if err := cmp.Or(s.read(s.journalName(), &s.journal), s.holds(header.Runs)); err != nil {
			return fmt.Errorf("cannot resume from %s: %w; --restart begins again", path.Join(s.folder, s.journalName()), err)
		}
	}
	resumed := begun && (!s.Finished || s.RetryFailed)
	switch {
	case resumed:
		s.resume()
	case s.RetryFailed:
		return errors.New("the archive has no failed runs of this plan to retry; a plan that was edited starts afresh")
	default:
		// Each execution is a study of its own, or two would mix their arms.
		id := strings.TrimSuffix(runner.NewName(s.Plan.Name), ".json")
		header.Study = &record.Study{ID: id, Title: cmp.Or(s.Plan.Title, s.Plan.Name), Baseline: s.Plan.Baseline}
		s.journal = journal{Record: header, Revisions: map[string]int{}}
	}
	left := lo.SumBy(s.Record.Runs, func(r *record.Run) int { return r.Workload.Requests * max(r.Workload.Repeats-len(r.Rounds), 0) })
	if s.Progress.Expect(left); resumed {
		s.Progress.Warn("Resuming, with " + plain.Count(left, "request") + " to go.")
	}
	s.Plan.Seed = s.Record.Seed
	return nil
}

// holds checks that the journal is about these runs.
func (j *journal) holds(runs []*record.Run) error {
	same := func(got, want *record.Run) bool {
		return got != nil && got.ID == want.ID && got.Arm == want.Arm && got.Workload.Requests == want.Workload.Requests
	}
	if j.Record.Study == nil || j.Revisions == nil || !slices.EqualFunc(j.Record.Runs, runs, same) {
		return errors.New("it does not hold this plan's runs")
	}
	return nil
}

// resume makes the rounds that were interrupted or failed due again. It forgets a
// record that was never written, or that the user has removed.
func (s *Sweep) resume() {
	s.Finished = false
	s.Published = slices.DeleteFunc(s.Published, func(pub publication) bool { return s.lacks(pub.Name) })
	for _, run := range s.Record.Runs {
		if run.Rounds = slices.DeleteFunc(run.Rounds, func(r record.Round) bool { return r.Interrupted }); retriable(run) {
			reopen(run)
		}
	}
}

// changed counts a revision of runs that have grown or failed, and saves the journal.
func (s *Sweep) changed(runs ...*record.Run) error {
	for _, run := range runs {
		s.Revisions[run.ID]++
	}
	return s.write(s.journalName(), &s.journal)
}

// publish writes the runs that have changed since they were last published. It
// returns the record's path, or "" if there were none.
func (s *Sweep) publish() (string, error) {
	rec := s.Record
	rec.Runs = nil
	pub := publication{Name: runner.NewName(s.Plan.Name), Revisions: map[string]int{}}
	for _, run := range s.Runs() {
		last, _, found := lo.FindLastIndexOf(s.Published, func(p publication) bool { return p.Revisions[run.ID] > 0 })
		if run.Supersedes = ""; found {
			run.Supersedes = last.Name + "/" + run.ID
		}
		if revision := s.Revisions[run.ID]; revision > last.Revisions[run.ID] {
			rec.Runs, pub.Revisions[run.ID] = append(rec.Runs, run), revision
		}
	}
	if len(rec.Runs) == 0 {
		return "", nil
	}
	// Write the journal first, so that a kill in between cannot cause a second copy.
	// The record is saved even if that fails.
	s.Published = append(s.Published, pub)
	journalErr := s.changed()
	name, err := runner.Save(s.Archive, s.folder, pub.Name, &rec)
	return name, errors.Join(err, journalErr)
}

func attempted(run *record.Run) bool { return len(run.Rounds) > 0 || run.Failure != "" }
