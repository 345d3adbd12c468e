//go:build !linux && !darwin

package outdir

import "errors"

// exchange is not offered by this system.
func exchange(_, _ string) error { return errors.ErrUnsupported }
