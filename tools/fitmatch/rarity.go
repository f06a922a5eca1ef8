package main

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
)

// fewestProjects keeps out the words of one project, and people's names.
const fewestProjects = 4

type conversation struct {
	URL     string `json:"url"`
	Comment string `json:"comment"`
	Replies []struct {
		Body string `json:"body"`
	} `json:"replies"`
}

// writeRarity counts in how many conversations each term occurs.
func writeRarity(corpus string) error {
	conversations, err := readAll[conversation](filepath.Join(corpus, "conversations.ndjson.gz"))
	if err != nil {
		return err
	}
	texts, having, projects := 0, map[string]int{}, map[string]map[string]bool{}
	for _, c := range conversations {
		project, _, _ := strings.Cut(c.URL, "/pull/")
		bodies := []string{c.Comment}
		for _, reply := range c.Replies {
			bodies = append(bodies, reply.Body)
		}
		for _, body := range bodies {
			texts++
			for term := range words.NewBag(words.Terms(prose.Parse(body).Text())) {
				having[term]++
				if projects[term] == nil {
					projects[term] = map[string]bool{}
				}
				projects[term][project] = true
			}
		}
	}
	byRarity := map[float64][]string{}
	for _, term := range slices.Sorted(maps.Keys(having)) {
		rarity := math.Round(4*math.Log(float64(texts)/float64(having[term]))) / 4
		if len(projects[term]) >= fewestProjects && rarity < 7 {
			byRarity[rarity] = append(byRarity[rarity], term)
		}
	}
	var table strings.Builder
	for _, rarity := range slices.Sorted(maps.Keys(byRarity)) {
		for row := range slices.Chunk(byRarity[rarity], 16) {
			fmt.Fprintln(&table, rarity, strings.Join(row, " "))
		}
	}
	return os.WriteFile("internal/match/rarity.txt", []byte(table.String()), 0o666)
}
