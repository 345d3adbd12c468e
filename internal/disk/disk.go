// Package disk is file access that cannot lose or leak anything: confined to one
// folder, written whole or not at all, one command at a time, and from the git index.
package disk
