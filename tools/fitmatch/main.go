// Command fitmatch fits the matcher's data files, and measures them by
// cross-validation. docs/matching.md describes its inputs. Run it in the
// project's root: first for the rarities, on which the weights depend.
//
//	go run ./tools/fitmatch rarity CORPUS
//	go run ./tools/fitmatch weights CORPUS THREADS TASKS
package main

import (
	"errors"
	"fmt"
	"os"

	"dokimi/internal/stream"
)

func main() {
	err := errors.New("usage: fitmatch rarity CORPUS | fitmatch weights CORPUS THREADS TASKS")
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "rarity":
		err = writeRarity(args[1])
	case len(args) == 4 && args[0] == "weights":
		err = writeWeights(args[1], args[2], args[3])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "fitmatch:", err)
		os.Exit(1)
	}
}

func readAll[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var rows []T
	for object, err := range stream.Objects(path, file) {
		var row T
		if err == nil {
			err = object.Decode(&row)
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}
