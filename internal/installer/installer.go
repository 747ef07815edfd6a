// Package installer holds the shell functions that install packages on a host, with apt or dnf.
package installer

import _ "embed"

// RefusedExitCode is that of a script that finds a system on which it could never work.
const RefusedExitCode = 3

var (
	//go:embed system.sh
	system string
	//go:embed packages.sh
	packages string

	// Script sets the shell's options and defines functions. Their caller sets $KIND to what messages call the work, and calls find_family first.
	Script = system + packages

	// Kubernetes follows Script, and defines fetch_kubernetes and install_kubernetes.
	//
	//go:embed kubernetes.sh
	Kubernetes string
)
