package match

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dokimi/internal/prose/words"
)

// Cluster is texts that make one point, by their positions.
type Cluster struct {
	Members []int
	// Theme is the words that most of them share. It is empty for a lone text.
	Theme string
}

// alike is the mean likeness to its members at which a text joins a cluster.
// No labels exist for clusters; it is set by reading some.
const alike = 0.3

// Clusters groups texts from anywhere by their point, the largest cluster first.
// Each text joins the cluster that it is most like, or starts one.
func Clusters(texts []*Text) []Cluster {
	const maxCompared = 8
	var clusters []Cluster
	for i, text := range texts {
		best, bestLikeness := -1, alike
		for c, cluster := range clusters {
			members, sum := cluster.Members[:min(len(cluster.Members), maxCompared)], 0.0
			for _, member := range members {
				sum += likeness(text, texts[member])
			}
			if mean := sum / float64(len(members)); mean > bestLikeness {
				best, bestLikeness = c, mean
			}
		}
		if best < 0 {
			best, clusters = len(clusters), append(clusters, Cluster{})
		}
		clusters[best].Members = append(clusters[best].Members, i)
	}
	for c, cluster := range clusters {
		if len(cluster.Members) > 1 {
			clusters[c].Theme = themeOf(texts, cluster.Members)
		}
	}
	slices.SortStableFunc(clusters, func(a, b Cluster) int { return len(b.Members) - len(a.Members) })
	return clusters
}

// likeness goes by what two texts ask for, since they are on different code. A
// kind of complaint says more of a text that has few words.
func likeness(a, b *Text) float64 {
	const fewWords = 4
	topicShare := 0.2
	if max(a.ownWords, b.ownWords) <= fewWords {
		topicShare = 0.4
	}
	return 0.8*max(cosine(a.claim, b.claim), cosine(a.terms, b.terms)) + topicShare*cosine(a.topics, b.topics)
}

// themeOf names the kind of complaint and the words that at least half of some texts have.
func themeOf(texts []*Text, members []int) string {
	const mostWords = 4
	counts, spelled := map[string]int{}, map[string]string{}
	for _, member := range members {
		for _, e := range slices.Concat(texts[member].topics, texts[member].terms) {
			counts[e.term]++
		}
		// A stem is no word to show. It stands for the shortest word or identifier that has it.
		for _, word := range words.Split(texts[member].Shown()) {
			for _, term := range words.Terms(word) {
				if spelled[term] == "" || len(word) < len(spelled[term]) {
					spelled[term] = word
				}
			}
		}
	}
	shared := slices.DeleteFunc(telling(slices.Sorted(maps.Keys(counts))), func(term string) bool {
		return counts[term] < 2 || 2*counts[term] < len(members)
	})
	weight := func(term string) float64 { return float64(counts[term]) * rarity(term) }
	slices.SortStableFunc(shared, func(a, b string) int { return cmp.Compare(weight(b), weight(a)) })
	var theme []string
	for _, term := range first(shared, mostWords) {
		word := cmp.Or(spelled[term], strings.TrimPrefix(term, "#"))
		if !words.IsIdentifier(word) {
			word = strings.ToLower(word)
		}
		if !slices.Contains(theme, word) {
			theme = append(theme, word)
		}
	}
	return cmp.Or(strings.Join(theme, ", "), "alike")
}
