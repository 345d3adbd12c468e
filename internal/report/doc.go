// Package report writes what the commands print: text for a terminal, Markdown
// that is ready to paste, and JSON for programs.
//
//   - Findings (Report), also as GitHub annotations and SARIF.
//   - Runs, as a list, side by side, or explained one by one.
//   - The answers of table, versus and capacity, and the marked tables of a README.
//   - Gaps, with the commands that fill them.
//   - Changes between two states of an archive.
package report
