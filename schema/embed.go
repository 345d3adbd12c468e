package schema

import (
	"embed"
	"io/fs"
)

//go:embed json/*.schema.json
var files embed.FS

// JSONSchemas returns the JSON Schemas (draft 2020-12), named NAME.schema.json:
// one for each input format, and "config", "sidecar" and "export".
func JSONSchemas() fs.FS {
	sub, err := fs.Sub(files, "json")
	if err != nil {
		panic(err) // The folder is embedded above.
	}
	return sub
}
