package match

import (
	_ "embed" // for the table
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"dokimi/internal/prose/words"
)

// rarityTable has a line for each degree of rarity: its inverse document
// frequency, and the terms that have it. TestRarities writes it.
//
//go:embed rarity.txt
var rarityTable string

var rarities = sync.OnceValue(func() map[string]float64 {
	table := map[string]float64{}
	for line := range strings.Lines(rarityTable) {
		fields := strings.Fields(line)
		value, _ := strconv.ParseFloat(fields[0], 64) // the test writes a number
		for _, term := range fields[1:] {
			table[term] = value
		}
	}
	return table
})

// The rarity of a term that the table lacks, of one that is probably a particle
// of another language, and the least at which a term says something.
const unknownRarity, particleRarity, tellingRarity = 7.5, 2.0, 2.6

// particles are characters of Chinese and Japanese that say little on their own.
const particles = "的了是在这那个有和与也就都而或吗呢吧应该可以会请のはがをにでとしてすまるれいかこなた"

// rarity says how much it means that two texts share a term.
func rarity(term string) float64 {
	if value, known := rarities()[term]; known {
		return value
	}
	initial, _ := utf8.DecodeRuneInString(term)
	length := utf8.RuneCountInString(term)
	isParticle := length <= 2 || length == 3 && initial >= utf8.RuneSelf
	if words.IsUnspaced(initial) {
		isParticle = strings.ContainsAny(term, particles)
	}
	if isParticle {
		return particleRarity
	}
	return unknownRarity
}

// telling drops the terms that most texts have.
func telling(terms []string) []string {
	return without(terms, func(term string) bool { return rarity(term) < tellingRarity })
}

// Rarity says how much it means that two texts share a term. It is 0 for one that most texts have.
func Rarity(term string) float64 {
	if value := rarity(term); value >= tellingRarity {
		return value
	}
	return 0
}
