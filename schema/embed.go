package schema

import (
	"embed"
	"io/fs"

	"github.com/samber/lo"
)

//go:embed json/*.schema.json
var files embed.FS

// JSONSchemas returns the JSON Schemas (draft 2020-12), named NAME.schema.json:
// one for each input format, and "config", "sidecar" and "export".
func JSONSchemas() fs.FS {
	return lo.Must(fs.Sub(files, "json")) // The folder is embedded above.
}
