# Builds a release for every platform. "make dist" builds the same archives for this one.
#
# A tag vX.Y.Z starts .github/workflows/release.yml. That runs .ci/run, builds with this file, attests the archives'
# provenance and publishes them. A release has these files:
#
#   ds-NAME_VERSION_OS_ARCH.tar.gz   one binary, the README, and its own and its dependencies' licences; .zip for Windows
#   checksums.txt                    the sha256 of each archive
#   install.sh                       scripts/install.sh
#
# One commit and one Go version give the same binaries in any directory, from this file or from "make dist".
# --version prints the version and the commit. A source archive without .git builds as "dev", unless make gets VERSION=X.Y.Z.
version: 2
project_name: downshift

before:
  hooks:
    - make notices

builds:
  - &build
    id: ds-route
    binary: ds-route
    dir: cmd/ds-route
    # Outside the workspace, a binary links the versions that its own go.mod names.
    env: [GOWORK=off, CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    tags: [urfave_cli_no_docs]
    flags: [-trimpath, -buildvcs=false]
    ldflags:
      - -s -w -buildid= -X downshift/pkg/cmdline.version={{ .Version }} -X downshift/pkg/cmdline.commit={{ slice .FullCommit 0 12 }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - { <<: *build, id: ds-compact, binary: ds-compact, dir: cmd/ds-compact }
  - { <<: *build, id: ds-setup, binary: ds-setup, dir: cmd/ds-setup }
  - { <<: *build, id: ds-stats, binary: ds-stats, dir: cmd/ds-stats }
  - { <<: *build, id: ds-doctor, binary: ds-doctor, dir: cmd/ds-doctor }
  - { <<: *build, id: ds-redact, binary: ds-redact, dir: cmd/ds-redact }
  - { <<: *build, id: ds-stash, binary: ds-stash, dir: cmd/ds-stash }
  - { <<: *build, id: ds-guard, binary: ds-guard, dir: cmd/ds-guard }
  - { <<: *build, id: ds-cache, binary: ds-cache, dir: cmd/ds-cache }

archives:
  - &archive
    id: ds-route
    ids: [ds-route]
    name_template: "{{ .Binary }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    builds_info: { owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}" }
    files:
      - { src: LICENSE, info: &plain { owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}" } }
      - { src: README.md, info: *plain }
      - { src: ".cache/notices/{{ .Binary }}/THIRD_PARTY_LICENSES", strip_parent: true, info: *plain }
  - { <<: *archive, id: ds-compact, ids: [ds-compact] }
  - { <<: *archive, id: ds-setup, ids: [ds-setup] }
  - { <<: *archive, id: ds-stats, ids: [ds-stats] }
  - { <<: *archive, id: ds-doctor, ids: [ds-doctor] }
  - { <<: *archive, id: ds-redact, ids: [ds-redact] }
  - { <<: *archive, id: ds-stash, ids: [ds-stash] }
  - { <<: *archive, id: ds-guard, ids: [ds-guard] }
  - { <<: *archive, id: ds-cache, ids: [ds-cache] }

checksum:
  name_template: checksums.txt

snapshot:
  version_template: dev

# The workflow publishes the draft once the archives are attested.
release:
  draft: true
  extra_files:
    - glob: scripts/install.sh
