package schema

import "slices"

// Origin says who stated a fact.
type Origin uint8

// The origins of a fact. From weak to strong they are folder, file, path, sidecar.
const (
	FromFile Origin = iota
	FromSidecar
	FromFolder
	// FromPath is a path rule in benchbook.yaml.
	FromPath
)

// String returns "file", "sidecar", "folder" or "path".
func (o Origin) String() string { return [...]string{"file", "sidecar", "folder", "path"}[o] }

// Label returns the origin in words, such as "folder default".
func (o Origin) Label() string {
	return [...]string{"result file", "sidecar", "folder default", "path rule"}[o]
}

// FieldStatus has a source where the archive's owner stated a failure, but is no Field.
const FieldStatus = "status"

// A Statement is the place that gave a run the value of one field.
type Statement struct {
	// Field is the name of a Field, FieldClock or FieldStatus.
	Field string
	From  Origin
	// File is relative to the archive. Line is 0 where no line applies.
	File string
	Line int
	// Weak marks a path rule with `override: false`, which is weaker than all origins.
	Weak bool
}

// SourceOf returns where a field, or FieldClock, was stated. Unless something
// else stated it, that is where the run starts in its file. It does not say
// whether the field is known.
func (r *Run) SourceOf(field string) Statement {
	if i := slices.IndexFunc(r.Stated, func(s Statement) bool { return s.Field == field }); i >= 0 {
		return r.Stated[i]
	}
	return Statement{Field: field, From: FromFile, File: r.Source.File, Line: r.Source.Line}
}

// SetSource records where a field was stated, replacing any earlier source.
func (r *Run) SetSource(s Statement) {
	r.Stated = slices.DeleteFunc(r.Stated, func(old Statement) bool { return old.Field == s.Field })
	// The run's own file is the default, but a file with another form of the test is not.
	if s.From != FromFile || s.File != "" && s.File != r.Source.File {
		r.Stated = append(r.Stated, s)
	}
}
