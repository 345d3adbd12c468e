package export

import "github.com/benchbook/benchbook/schema"

type form struct {
	ID     string `json:"id"`
	Source source `json:"source"`
}

func newForm(f schema.Form) form { return form{f.ID, newSource(f.Source)} }

type telemetry struct {
	File    string   `json:"file"`
	Samples int      `json:"samples"`
	GPUs    int      `json:"gpus"`
	Seconds *float64 `json:"seconds"`
	Runs    int      `json:"runs"`
	Caveat  *string  `json:"caveat"`
}

func newTelemetry(t *schema.Telemetry) *telemetry {
	if t == nil {
		return nil
	}
	return &telemetry{t.File, t.Samples, t.GPUs, orNull(t.Seconds), t.Runs, orNull(t.Caveat)}
}

type otherFile struct {
	File   string          `json:"file"`
	Kind   schema.FileKind `json:"kind"`
	Linked bool            `json:"linked"`
}

func newOtherFile(o schema.OtherFile) otherFile { return otherFile{o.Path, o.Kind, o.Linked} }
