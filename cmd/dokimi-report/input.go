package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/cli/verdicts"
	"dokimi/internal/report/audit"
	"dokimi/internal/threads"
)

func readInput(call *cli.Call, format string) (*records, error) {
	input, err := newInput(call, format)
	if err != nil {
		return nil, err
	}
	where := call.Out.Where
	call.Out.Where = nil
	for object, err := range call.Objects(call.Inputs()...) {
		if err != nil {
			return nil, err
		}
		chosen := true
		if where != nil {
			if chosen, err = where.Holds(call.Ctx, object.JSON); err != nil {
				return nil, object.Errorf("--where: %w", err)
			}
		}
		if err := input.Add(object, chosen); err != nil {
			return nil, err
		}
	}
	for _, kind := range input.AbsentKinds() {
		call.Warn("no comment is of the kind %q; set kinds in the page, or with dokimi-addressed --propose-kinds", kind)
	}
	return input, input.Validate()
}

func newInput(call *cli.Call, format string) (_ *records, err error) {
	options := audit.Options{KeepThreads: format == "html" || call.Flags.IsSet("save")}
	if call.Flags.IsSet("by") {
		options.By, err = call.Choice("by", audit.ByReviewer, audit.ByRule, audit.BySeverity, audit.ByFolder, audit.ByKind)
		if err != nil {
			return nil, err
		}
	}
	if name := call.Flags.String("labels"); name != "" {
		if options.Labels, err = threads.ReadLabels(call.Objects(name)); err != nil {
			return nil, err
		}
	}
	decisions, err := verdicts.ReadOverrides(call)
	return &records{Audit: audit.New(options), Overrides: decisions, Kinds: call.List("kind")}, err
}
