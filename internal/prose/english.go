package prose

// This file is all that the package knows of English.

const (
	changed = "done|fixed|addressed|changed|updated|removed|added|renamed|applied|reverted|moved|dropped|deleted|" +
		"replaced|corrected|reworded|rephrased|rewritten|rewrote|reworked|refactored|implemented|incorporated|" +
		"adjusted|switched|simplified|clarified|resolved|pushed|amended|adopted|cleaned|extracted|documented|" +
		"improved|restored|taken|took|squashed|solved|tweaked|modified|expanded|extended|converted|committed|" +
		"combined|inlined"
	change = "do|fix|address|change|update|remove|add|rename|apply|revert|move|drop|delete|replace|correct|" +
		"reword|rephrase|rewrite|rework|refactor|implement|adjust|switch|simplify|clarify|push|amend|use|make|" +
		"put|include|document|mention|clean|split"
	attempt = "try|look|see|check|give|have|get|go|take|work|investigate|think|redo|incorporate|follow|write"
	hedge   = "just|now|also|probably|really|actually|still|definitely|maybe|rather|certainly"
)

// What a reply says.
var (
	saysDone = newPhrases(
		"^ "+changed,
		"i|we have? just|now|also? "+changed,
		"i|we have just|now|also? DID",
		"i|we have just|now|also? made|put|gone|split|written|rewritten",
		"went|gone|go with your|the|that suggestion|version|wording", "as you? suggested|requested",
		"i|we just|now|also? made|went",
		"i|we did it|that|this|so",
		"is|are|been|be|was now? "+changed+" now|in",
		"is|are|been now "+changed+"|gone",
		"^ this|that|it should be fixed|addressed|resolved|done $", "^ should be fixed|addressed|resolved|done $",
		"should be fixed|addressed|resolved|done|better|good|ok|fine now",
		"has|have been "+changed,
		"should now * be fixed|addressed|resolved|done",
		"done|fixed|addressed|resolved|changed|removed|added now",
		"this|that|it is done|fixed|addressed|resolved|gone $",
	)
	// explainsPast tells of how the code came to be, and of no change to it.
	explainsPast = newPhrases(
		changed+"|did|made|put * on purpose",
		changed+"|did|made|put * intentionally|deliberately",
		changed+" * by design",
	)
	// standsIn tells of a note that was added in place of the change.
	standsIn = newPhrases("added|left|put|adding|add a|an|the? todo|fixme")
	// saysFixed is the claim that the request itself is met. The next three tell of something less.
	saysFixed    = newPhrases("^ done|fixed|addressed|resolved|applied", "as you? suggested|requested")
	saysStopgap  = newPhrases("for now", "^ only", "stopgap|workaround|temporary|temporarily|interim|meantime|meanwhile|partial|partially")
	namesRealFix = newPhrases("real|proper|actual|full|complete|permanent|right|better * fix|solution", "fix|solve|handle * properly")
	saysLater    = newPhrases("later|afterwards|eventually|separately")
	saysWill     = newPhrases(
		"i|we will|can|shall "+hedge+"? "+change,
		"^ will "+change,
		"let me "+change,
		"going to "+change,
		"i will "+hedge+"? "+attempt,
		"next commit|push|update|revision|batch|iteration",
		"^ fixing|changing|removing|adding|updating|renaming",
	)
	concedes = newPhrases(
		"good|nice|great catch|point|idea|call|suggestion|spot|find",
		"well spotted",
		"you are * right|correct",
		"^ agreed|agree|oops|ooops|whoops|sure|ack|fair",
		"i agree", "i like this|that|it",
		"makes sense", "sounds|seems good|great|reasonable|better",
		"works for me", "that|this is better|nicer|cleaner|clearer",
		"my bad|mistake|fault", "a|an mistake|oversight|typo|accident|artifact|artefact|leftover",
		"i have? forgot|forgotten|missed|overlooked", "by mistake|accident", "accidentally",
		"thanks|thank you? for * catching|spotting|noticing|pointing|suggestion|tip|hint",
	)
	assents  = newPhrases("^ yes|yeah|yep|yup|ok|okay|thanks|thank|thx|indeed|true|right|sorry")
	declines = newPhrases(
		"by design", "on purpose", "as designed|intended", "false positive",
		"is|was|are|were "+hedge+"? intentional|intended|deliberate",
		"^ intentional|intended|deliberate|intentionally|deliberately|declined|declining",
		"will not fix|change|do|be",
		"not going to take|"+change, "did|have not take|taken|change|changed this|that|it",
		"i|we would? "+hedge+"? rather|prefer not to? do|"+change, "i would rather not $",
		"i|we would? "+hedge+"? prefer * current|original|existing|mine",
		"rather|prefer|like|want|going|inclined|tempted|decided|fine|ok|better|best|need|have to? keep|leave|stick",
		"i|we|let will|would|us|should|can|am "+hedge+"? keep|leave|stick|keeping|leaving",
		"^ keeping|leaving",
		"fine|ok|okay to keep|leave",
		"keep|leave|kept|left|fine|ok|good|stay|stays|keeping|leaving * as is",
		"keep|leave|kept|left|fine|ok|good|stay|stays|keeping|leaving * as it|they is|are",
		"i "+hedge+"? disagree", "i do not agree",
		"not * worth",
		"no change|changes needed|necessary|required",
	)
	objects = newPhrases(
		"^ no|nope|nah $",
		"i do not "+hedge+"? think|see|believe|want|like|feel",
		"not "+hedge+"? necessary|needed|required|possible|convinced|true|correct|right|applicable",
		"does|do|would|will|did not "+hedge+"? work|matter|apply|help|compile",
		"no need|point|reason|benefit",
		"i|we|it|that|this can not",
		"is|are|was already",
		"would * break|fail|wrong",
		"overkill|unfortunately",
		"harder to read",
		"because", "the reason|idea|point|intention|goal|difference * is|was",
		"is|are "+hedge+"? needed|necessary|required|fine|correct",
	)
	defers = newPhrases(
		"followup",
		"separate|another|later|future|next|different|own|subsequent|new|dedicated|second pr|prs|issue|ticket|patch",
		"out|outside|beyond of? the? scope",
		"not * for|in|of this pr", "not need|have to be in|part of? this", "not for now",
		"for later $", "for another day|time", "for the? future $", "for future work",
		"do|fix|address|handle|leave|revisit|improve|clean|add|change|done|tackle * later|separately|afterwards",
		"after|once|when * merged|lands",
		"open|opened|file|filed|create|created|raise|raised a|an issue|ticket|pr",
		"tracked|tracking in|as|issue",
	)
	withdraws = newPhrases(
		"nevermind|nvm|disregard|retract|withdraw|withdrawn",
		"ignore me|my|this|that",
		"my mistake|bad|fault|misunderstanding",
		"i|my was|am|got * wrong|confused|mistaken",
		"i misread|misunderstood|missed|overlooked",
		"i did|had not realize|realise|notice|see|know|realized|realised|noticed|seen",
		"you are * right|correct",
		"false alarm", "fair enough", "sorry for the noise", "i stand corrected",
		"is|seems * fine|ok|okay then|as",
		"then it|that|this is fine|ok|okay",
	)
	// missesIt is a reviewer's answer to a claim that it is done.
	missesIt = newPhrases(
		"i do|can not see|find",
		"forget|forgot to push", "not pushed",
		"is|are still there|here|present|unchanged",
	)
	accepts = newPhrases(
		"^ ah|oh|ok|okay|right|fine|understood|gotcha|indeed|true|agreed",
		"i see $", "got it", "makes sense", "good point",
		"thanks for * explanation|explaining|clarifying|clarification",
	)
)

// What a first comment says.
var (
	praises = newPhrases(
		"^ nice|neat|great|cool|awesome|lovely|excellent|perfect|beautiful|clever|lgtm|thanks|thank|wow|fyi|til",
		"^ good|very|much catch|idea|thing|job|work|call|point|nice|better|cleaner|find",
		"i really? like|love this|that|it|the|how",
		"looks|is|seems * good|great|nice|right|fine|correct|reasonable $",
		"looks|is|seems * good|great|nice|fine|reasonable to me",
		"just a|an note|observation|remark", "note to self|myself|reviewers",
		"for the record", "no action|change needed|required",
	)
	approves = newPhrases("better|cleaner|nicer|clearer|simpler|thanks|learned|know")
	requests = newPhrases(
		"should|please|must|need|needs|consider|instead|missing|typo|nit|suggest|recommend|prefer|rather",
		"maybe|perhaps|could|unused|redundant|unnecessary|wrong|avoid",
		"^ "+change+"|keep|try|check|let|see|same",
	)
	complains = newPhrases(
		"unsafe|insecure|bug|buggy|leak|leaks|broken|breaks|fails|crash|crashes|race|incorrect|slow|confusing",
		"unclear|problem|dangerous",
		"is|are|does|do|will|can not|never", "not sure",
	)
	findsFault = newPhrases(
		"unsafe|insecure|bug|leak|leaks|fail|fails|crash|crashes|race|overflow|overflows|throws|raises|panics",
		"hangs|divides|injection",
		"can|may|might|could be empty|null|nil|none|zero|negative|undefined|missing",
	)
	proposes = newPhrases(
		"can|could|should|would not? you|we|this|it|that",
		"why not", "how|what about", "^ maybe|perhaps|nit", "make sense to",
	)
	asksLayout = newPhrases(
		"whitespace|space|spaces|spacing|indent|indentation|indented|dedent|unindent|tab|tabs|newline",
		"newlines|blank|wrap|wrapping|format|formatted|formatting|reformat|align|aligned|alignment|pep8|gofmt",
		"crlf|eol|style|linebreak",
		"empty|long|new|extra|one|single|separate|own|same|two line|lines",
		"line|lines ending|endings|break|breaks|length", "too long",
	)
	asksMove = newPhrases(
		"global|globally|toplevel|helper|shared|move|moved|moving|reorder|order|sort|sorted|alphabetical",
		"alphabetically|belongs|belong|swap|hoist|extract|relocate",
		"go|put|live|be|come|placed * before|after|above|below|outside|inside|into",
		"go|put|live|be|come|placed * top|up|down|first|last|earlier|elsewhere",
		"module|top|file|class level|scope", "out|outside of? the|this loop|function|class",
		"own|separate|another|different file|module|package",
	)
	asksRemoval = newPhrases(
		"remove|removed|removing|delete|deleted|drop|dropped|rid|unnecessary|unneeded|unused|redundant",
		"unrelated|leftover|duplicate|duplicated|useless|superfluous|dead|revert|debug",
		"not|no * need|needed|necessary|used|required",
	)
	asksNaming = newPhrases(
		"be|badly|poorly|better|well named",
		"name|names|naming|rename|renamed|renaming|called|typo|spelling|vague|descriptive|misleading",
		"confusing|unclear|shadows|shadowing|shadowed",
		"call it|this|that",
		"variable|variables|camelcase|case|convention|prefix|suffix|type|types|typed|const|annotation",
	)
	asksExplanation = newPhrases("why|explain|explanation|explaining|comment|comments|document|documented|note|todo")
	// asides mark a joke or a note.
	asides = newPhrases(
		"lol|haha|hahaha|hehe|heh|lmao|rofl|funny|hilarious",
		"^ ha|hah|til|fyi|fwiw|interesting|note", "for * context|reference|posterity",
		"just a|an|for * note|observation|remark|context|fun",
		"^ just noting|saying|curious|mentioning", "i * like|love", "out of curiosity",
		"is|seems|looks|appears * fine|ok|okay|correct|good|right",
		"^ fine|good|sad|oh|ah|yay|phew", "as * expected", "reminds me", "fun fact",
	)
	asksRename = newPhrases("rename|renamed|renaming|filename", "file|module * name|named|called", "name * file|module")
	namesFile  = newPhrases("file|files|filename|module|folder|directory|path")
	namesCode  = newPhrases("class|function|method|variable|type|struct|interface|field|attribute|parameter|argument|constant|macro")
	asksTest   = newPhrases("test|tests|tested|testcase|untested|coverage")
)

var (
	interrogatives = wordSet("is are was were do does did can could should would will have has what why how which where when who if maybe or")
	contrasts      = wordSet("but although however except though")
	subordinators  = wordSet("which when where because before")
	fillers        = wordSet("ah oh ok okay and so now also all both just yes yeah yep thanks hm hmm well then actually")
	notActions     = wordSet(`checked looked tested noticed missed tried wanted considered decided asked used opened filed
		created need wondered assumed followed benchmarked verified confirmed learned realized realised`)
)

// keywords are in most code, so that their coming and going says nothing.
var keywords = wordSet(`abstract and as async await bool break case catch char class const continue def default do double else false False
	final float for from func function if import in int is let long new nil None not null NULL or override private protected public
	return self static string struct this throw true True try using var void while with`)

// smallWords are common in English, and no words of the other languages that use its letters.
var smallWords = wordSet(`the and for not but you are can may any has had its it one our out now see why how who is of to be i we if or this that
	with from have would could should there they then than what when where which here just only some more because about other these those
	same think maybe need needs make sure yes right please don doesn isn does did been were at by my your`)
