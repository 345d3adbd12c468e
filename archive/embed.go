// Package archive is the starter archive. It embeds the part that may be handed
// on: the results whose licence is known, with their sidecars.
package archive

import "embed"

// Examples holds results/NAME and results/NAME.meta.yaml for each of them.
//
//go:embed results/homelab-2026-09-30.json* results/gpt-oss-20b-stock-vs-paiton.json*
var Examples embed.FS
