version: 2
project_name: dokimi

before:
  hooks:
    - tools/completions.sh

builds:
  - &build
    id: mine
    main: ./cmd/dokimi-mine
    binary: dokimi-mine
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X dokimi/internal/cli.version={{ .Version }}"]
  - { <<: *build, id: anchor, main: ./cmd/dokimi-anchor, binary: dokimi-anchor }
  - { <<: *build, id: addressed, main: ./cmd/dokimi-addressed, binary: dokimi-addressed }
  - { <<: *build, id: fit, main: ./cmd/dokimi-fit, binary: dokimi-fit }
  - { <<: *build, id: emit, main: ./cmd/dokimi-emit, binary: dokimi-emit }
  - { <<: *build, id: check, main: ./cmd/dokimi-check, binary: dokimi-check }
  - { <<: *build, id: run, main: ./cmd/dokimi-run, binary: dokimi-run }
  - { <<: *build, id: grade, main: ./cmd/dokimi-grade, binary: dokimi-grade }
  - { <<: *build, id: report, main: ./cmd/dokimi-report, binary: dokimi-report }
  - { <<: *build, id: draft, main: ./cmd/dokimi-draft, binary: dokimi-draft }
  - { <<: *build, id: dedup, main: ./cmd/dokimi-dedup, binary: dokimi-dedup }
  - { <<: *build, id: post, main: ./cmd/dokimi-post, binary: dokimi-post }
  - { <<: *build, id: record, main: ./cmd/dokimi-record, binary: dokimi-record }
  - { <<: *build, id: bot, main: ./cmd/dokimi-bot, binary: dokimi-bot }
  - { <<: *build, id: replay, main: ./cmd/dokimi-replay, binary: dokimi-replay }

archives:
  - wrap_in_directory: true
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - README.md
      - CHANGELOG.md
      - pipeline.sh
      - bot.sh
      - action.yml
      - action
      - completions
      - docs
      - testdata/demo

changelog:
  disable: true
