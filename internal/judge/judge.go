// Package judge puts narrow questions to a model that the user names. Its calls
// are limited in time and number, and cached on disk by content.
package judge

import (
	"cmp"
	"fmt"
	"sync/atomic"
	"time"

	"dokimi/internal/prose/text"
	"dokimi/internal/sys/shell"
)

// Config names a model, either by Command or by URL and Model.
type Config struct {
	Command         string
	URL, Model, Key string
	// PassEnv names the withheld variables that Command gets all the same.
	PassEnv []string

	Timeout        time.Duration
	Jobs, MaxCalls int
	// DryRun only counts the calls. Each question that the cache lacks then fails.
	DryRun bool
	// CacheDir is empty for no cache.
	CacheDir string
	// Meter may be nil, for no limit on the cost.
	Meter *shell.Meter
}

// Judge is safe for concurrent use.
type Judge struct {
	Config
	identity                             string
	slots                                chan struct{}
	calls, cached, failures, promptBytes atomic.Int64
	refusesTemperature                   atomic.Bool
	firstFailure, refusal                atomic.Pointer[error]
	mask                                 func(string) string
}

// New returns a judge.
func New(config Config) *Judge {
	identity := shell.Identity(config.Command, func(string) bool { return true })
	config.Meter = cmp.Or(config.Meter, &shell.Meter{})
	return &Judge{
		Config: config, identity: identity, slots: make(chan struct{}, max(config.Jobs, 1)), mask: shell.Masker(config.Command),
	}
}

// Stopped says why the judge's calls have stopped, by an outage or the limit on cost. It is nil if they have not, or for no judge.
func (j *Judge) Stopped() error {
	if j == nil {
		return nil
	}
	why := j.Meter.Outage()
	if refusal := j.refusal.Load(); refusal != nil {
		why = *refusal
	}
	if why == nil {
		return nil
	}
	return fmt.Errorf("%w; the same command goes on from here", why)
}

// failed counts a failure.
func (j *Judge) failed(err error) error {
	j.failures.Add(1)
	j.firstFailure.CompareAndSwap(nil, &err)
	return err
}

// Summary says what the judge has done so far.
func (j *Judge) Summary() string {
	if j.DryRun {
		return fmt.Sprintf("judge: %s to make, with %d KB of prompts; %d answers are in the cache",
			text.Count(j.Calls(), "call"), (j.promptBytes.Load()+999)/1000, j.cached.Load())
	}
	summary := fmt.Sprintf("judge: %s, %d from the cache, %d failed",
		text.Count(j.Calls(), "call"), j.cached.Load(), j.failures.Load())
	if err := j.firstFailure.Load(); err != nil {
		summary += fmt.Sprintf(" (%v)", *err)
	}
	return summary
}

// Calls counts those that it has made, or in a dry run would have.
func (j *Judge) Calls() int { return int(j.calls.Load()) }
