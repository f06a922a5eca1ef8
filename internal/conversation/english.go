package conversation

// This file is all that the package knows of English.

const (
	changed = "done|fixed|addressed|changed|updated|removed|added|renamed|applied|reverted|moved|dropped|deleted|replaced|" +
		"corrected|reworded|rephrased|rewritten|rewrote|reworked|refactored|implemented|incorporated|adjusted|switched|" +
		"simplified|clarified|resolved|pushed|amended|adopted|cleaned|extracted|documented|improved|restored|taken|took|squashed"
	change = "do|fix|address|change|update|remove|add|rename|apply|revert|move|drop|delete|replace|correct|reword|rephrase|" +
		"rewrite|rework|refactor|implement|adjust|switch|simplify|clarify|push|amend|use|make|put|include|document|mention|clean|split"
	hedge = "just|now|also|probably|really|actually|still|definitely|maybe|rather|certainly"
)

// What a reply says.
var (
	saysDone = newPhrases(
		"^ "+changed,
		"i|we have? just|now|also? "+changed,
		"i|we have just|now|also? made|put|used|tried|gone|split|written|included|changed",
		"i|we just|now|also? made|went",
		"i|we did it|that|this|so",
		"is|are|been|be|was now? "+changed+" now|in",
		"is|are|been now "+changed+"|gone",
		"should be fixed|addressed|resolved|done $",
		"should be fixed|addressed|resolved|done|better|good|ok|fine now",
		"this|that|it has been "+changed,
		"this|that|it is done|fixed|addressed|resolved|gone $",
	)
	saysWill = newPhrases(
		"i|we will|can|shall "+hedge+"? "+change,
		"^ will "+change,
		"let me "+change,
		"am going to "+change,
		"^ fixing|changing|removing|adding|updating|renaming",
	)
	agrees = newPhrases(
		"good|nice|great|fair catch|point|idea|call|suggestion|spot|find",
		"well spotted",
		"you are * right|correct",
		"^ agreed|oops|whoops|indeed|true|right|sure|ack",
		"^ i agree",
		"^ makes sense", "that|this makes sense", "sounds good|reasonable",
		"^ thanks|thank|thx",
		"my bad|mistake",
		"^ yes|yeah|yep|yup|ok|okay $",
	)
	declines = newPhrases(
		"by design", "on purpose", "as designed|intended", "false positive",
		"is|was|are|were "+hedge+"? intentional|intended|deliberate",
		"^ intentional|intended|deliberate|intentionally|deliberately|declined|declining",
		"will not fix|change|do|be",
		"not going to "+change,
		"i|we would? "+hedge+"? rather|prefer not",
		"i|we would? "+hedge+"? prefer * current|original|existing|mine",
		"rather|prefer|like|want|going|inclined|tempted|decided|fine|ok|better|best|need|have to? keep|leave|stick",
		"i|we|let will|would|us|should|can|am "+hedge+"? keep|leave|stick|keeping|leaving",
		"^ keeping|leaving",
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
		"is|are "+hedge+"? needed|necessary|required|fine|correct",
	)
	defers = newPhrases(
		"followup",
		"separate|another|later|future|next|different|own|subsequent|new|dedicated|second pr|prs|issue|ticket|patch",
		"out|outside|beyond of? the? scope",
		"not for|in this|the pr", "not for now",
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
	accepts = newPhrases(
		"^ ah|oh|ok|okay|right|fine|understood|gotcha|indeed|true|agreed",
		"i see $", "got it", "makes sense", "good point", "thanks for * explanation|explaining|clarifying|clarification",
	)
)

// What a first comment says.
var (
	praises = newPhrases(
		"^ nice|neat|great|cool|awesome|lovely|excellent|perfect|beautiful|clever|lgtm|thanks|thank|wow|fyi|til",
		"^ good|very|much catch|idea|thing|job|work|call|point|nice|better|cleaner|find",
		"i really? like|love this|that|it|the|how",
		"looks|is|seems * good|great|nice|right|fine|correct|reasonable",
		"just a|an note|observation|remark", "note to self|myself|reviewers", "for the record", "no action|change needed|required",
	)
	requests = newPhrases(
		"should|please|must|need|needs|consider|instead|missing|typo|nit|suggest|recommend|prefer|rather|maybe|perhaps|could|unused|redundant|unnecessary|wrong|avoid",
		"^ "+change+"|keep|try|check|let|see|same",
		"can|would you|we|this|it|be", "why not", "how|what about",
	)
	optional = newPhrases(
		"not * important|blocker|blocking|necessary|required|big", "non blocking",
		"feel free", "up to you", "if you * touch|retouch|want|like|prefer",
		"optional", "no strong", "does not * matter",
		"at some point", "in the future", "eventually", "i wonder", "for now",
	)
	asksLayout = newPhrases(
		"whitespace|space|spaces|spacing|indent|indentation|indented|dedent|unindent|tab|tabs|newline|newlines|blank|wrap|wrapping|"+
			"format|formatting|reformat|align|aligned|alignment|pep8|gofmt|crlf|eol|style|linebreak",
		"empty|long|new|extra|one|single|separate|own|same|two line|lines", "line|lines ending|endings|break|breaks|length", "too long",
	)
	asksMove = newPhrases(
		"move|moved|moving|reorder|order|sort|sorted|alphabetical|alphabetically|belongs|belong|swap|hoist|extract|relocate",
		"go|put|live|be|come|placed * before|after|above|below|outside|inside|into|top|up|down|first|last|earlier|elsewhere",
	)
	asksRename  = newPhrases("rename|renamed|renaming|filename", "file|module * name|named|called", "name * file|module")
	asksTest    = newPhrases("test|tests|tested|testcase|untested|coverage")
	asksComment = newPhrases("comment|comments|document|documented|documentation|docstring|explain|explanation|mention|note")
)

var commonWords = wordSet(`the and for not but you are was can may use all any has had its one two our out new now get set see why how who
	this that with from have will would could should there their they them then than what when where which while here also just only
	some more most much such like into over does done been being were because about after before other these those same both each
	think maybe probably seems seem need needs want make sure really actually something thing things well even still rather instead
	code link line lines case cases good better right please nit way might using used since though either again else
	def self none true false int return void const static char`)
