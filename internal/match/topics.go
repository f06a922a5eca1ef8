package match

import (
	"sync"

	"dokimi/internal/prose/words"
)

const topicLayout, topicRemoval, topicWording = "#layout", "#removal", "#wording"

// topics are kinds of complaint, each with words that make it. They let two
// texts agree that say one thing in different words.
var topics = []struct{ name, words string }{
	{topicLayout, "whitespace space indent indentation blank newline pep8 formatting wrap align trailing spacing"},
	{topicRemoval, "remove delete drop unused unneeded unnecessary needless redundant leftover dead superfluous useless obsolete rid stray extraneous"},
	{"#naming", "rename name naming misnamed"},
	{topicWording, "typo spelling misspelled misspelt grammar wording reword phrase sentence write say doubled"},
	{"#docs", "comment docstring document documentation docs explain describe javadoc"},
	{"#tests", "test untested coverage assert assertion"},
	{"#null", "null nil none undefined nullable dereference npe nonetype"},
	{"#failure", "error exception raise throw crash panic catch swallow unhandled"},
	{"#leak", "leak close unclosed release dispose cleanup free refcount decref"},
	{"#race", "race concurrent concurrency thread lock mutex atomic synchronize deadlock"},
	{"#security", "injection xss ssrf csrf sanitize escape unescaped vulnerability attacker insecure traversal"},
	{"#speed", "slow performance inefficient faster expensive overhead quadratic optimise optimize"},
	{"#copy", "duplicate duplication repeat copy reuse helper twice factor extract"},
	{"#simpler", "simplify simpler inline shorter readable verbose complicated convoluted directly"},
	{"#place", "move belong order reorder sort hoist"},
	{"#bounds", "bounds overflow underflow negative range truncate"},
	{"#validation", "validate validation unchecked guard verify"},
	{"#constant", "hardcoded magic constant configurable"},
	{"#unrelated", "unrelated revert accidental unintended scope"},
	{"#stub", "stub placeholder todo unimplemented incomplete fixme"},
	{"#mismatch", "mismatch inconsistent consistent contradict misleading"},
	{"#logging", "debug print logging logger"},
}

var topicOfTerm = sync.OnceValue(func() map[string]string {
	index := map[string]string{}
	for _, topic := range topics {
		for _, term := range words.Terms(topic.words) {
			index[term] = topic.name
		}
	}
	return index
})

func topicsOf(terms []string) []string {
	var found []string
	for _, term := range terms {
		if topic, known := topicOfTerm()[term]; known {
			found = append(found, topic)
		}
	}
	return found
}
