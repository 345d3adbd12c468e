package format

import "github.com/benchbook/benchbook/schema"

// Replayed marks a test whose requests were sent at the times of a trace. A limit
// on users is then not its load, and it is ranked only against traces of as many
// requests.
func (d *Draft) Replayed(requests int) {
	if d.Workload.Dataset == "" {
		d.Workload.Dataset = "trace"
	}
	d.Workload.Concurrency = nil
	d.Set("arrivals", "trace", schema.FromFile)
	d.UnknownLoad(requests)
}
