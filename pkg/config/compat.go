package config

import (
	"downshift/pkg/config/configfile"
	"downshift/pkg/config/routing"
)

// SizeLimit is the size of the largest config.json or policy.json.
//
// Deprecated: Use [configfile.SizeLimit].
const SizeLimit = configfile.SizeLimit

// File is a parsed settings file.
//
// Deprecated: Use [configfile.File].
type File = configfile.File

// Route is the user's settings for ds-route.
//
// Deprecated: Use [routing.Settings].
type Route = routing.Settings

// Floors are the lowest tiers on which a project lets subagents run.
//
// Deprecated: Use [routing.Floors].
type Floors = routing.Floors

// FindFloors returns the highest floors of the policies that are nearest to the directories.
//
// Deprecated: Use [routing.FindFloors].
func FindFloors(dirs ...string) (Floors, error) { return routing.FindFloors(dirs...) }

// StateDir returns the directory of the settings, the log and the backups.
//
// Deprecated: Use [configfile.StateDir].
func StateDir() (string, error) { return configfile.StateDir() }

// MakeStateDir creates the directory that StateDir named.
//
// Deprecated: Use [configfile.MakeStateDir].
func MakeStateDir(dir string) error { return configfile.MakeStateDir(dir) }
