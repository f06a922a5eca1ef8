// Package parallel runs work concurrently while keeping its results in order.
package parallel

import (
	"context"
	"errors"
	"iter"
	"sync"
)

// lookahead is how many inputs each worker may run ahead of the output, so
// that one slow input does not idle the others and memory stays bounded.
const lookahead = 64

type outcome[T any] struct {
	value T
	err   error
}

// Map applies work to each input on up to jobs goroutines and hands the
// results to emit in input order. It stops at the first error in that order,
// so what was emitted before a failure does not depend on jobs. No call of
// work is running when Map returns.
func Map[In, Out any](
	ctx context.Context, jobs int, inputs iter.Seq2[In, error],
	work func(context.Context, In) (Out, error), emit func(Out) error,
) error {
	type job struct {
		input In
		done  chan<- outcome[Out]
	}
	jobs = max(jobs, 1)
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()

	queue := make(chan job)
	pending := make(chan chan outcome[Out], jobs*lookahead)
	// Nothing waits for the feeder: it may be blocked on an open pipe.
	go func() {
		defer close(pending)
		for input, err := range inputs {
			done := make(chan outcome[Out], 1)
			if !send(ctx, pending, done) {
				return
			}
			if err != nil {
				done <- outcome[Out]{err: err}
				return
			}
			if !send(ctx, queue, job{input, done}) {
				return
			}
		}
	}()
	for range jobs {
		workers.Go(func() {
			for next, ok := receive(ctx, queue); ok; next, ok = receive(ctx, queue) {
				value, err := work(ctx, next.input)
				next.done <- outcome[Out]{value, err}
			}
		})
	}

	for done, ok := receive(ctx, pending); ok; done, ok = receive(ctx, pending) {
		result, ok := receive(ctx, done)
		if !ok {
			break
		}
		if result.err != nil {
			return result.err
		}
		if err := emit(result.value); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Results is Map as a sequence, to be the input of another Map.
func Results[In, Out any](ctx context.Context, jobs int, inputs iter.Seq2[In, error], work func(context.Context, In) (Out, error)) iter.Seq2[Out, error] {
	return func(yield func(Out, error) bool) {
		stopped := errors.New("stopped")
		err := Map(ctx, jobs, inputs, work, func(result Out) error {
			if !yield(result, nil) {
				return stopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, stopped) {
			var none Out
			yield(none, err)
		}
	}
}

// Each adapts a slice to the input of Map.
func Each[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive[T any](ctx context.Context, from <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-from:
		return value, ok && ctx.Err() == nil
	case <-ctx.Done():
		return value, false
	}
}
