package prose

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"dokimi/internal/prose/words"
)

// This file knows the short replies of languages other than English. Of a
// longer reply in one of them, nothing is read but these.

// foreignReplies go from the most specific stance to the least, since "不用改" holds "改".
var foreignReplies = []struct {
	stance  Stance
	phrases *regexp.Regexp
}{
	{Deferred, anyOf(
		"后续|後續|以后再|之后再|有时间.?再|下个 ?pr|另.{0,3}pr|单独.{0,3}pr|別の? ?pr|後で|다음 ?pr|나중에",
		"отдельн\\pL+ (?:pr|пр)|позже|otro pr|outro pr|autre pr|(?:separate|andere|eigene)[mnr] pr|más adelante|plus tard|später")},
	{Declined, anyOf(
		"不用改|不需要|没必要|沒必要|不改|故意|有意|没问题的|意図的|このまま|의도",
		"так и задумано|специально|намеренно|a propósito|de propósito|intencional|volontaire|exprès|absicht|voluto")},
	{Unread, anyOf("还没|没改|未修|まだ|아직", "не|no|não|pas|nicht|non|niet|nie|chưa|belum")},
	{Done, anyOf(
		"已经?(?:修|改|更新|调整|删|移|去|添|加|补|处理|解决|完成|优化|还原)|(?:改|修|删|加|补|去|抽|移|调整|处理|更新)(?:好|完|掉|上|过|复|出来|回来)?了|搞定"+
			"|(?:修正|対応|変更|削除|追加|更新|反映)(?:しました|済|いたしました)|直しました|(?:수정|반영|변경|삭제|추가) ?(?:했|완료|하였)",
		"исправ(?:ил|ила|лено)|поправ(?:ил|ила|лено)|сделал|сделала|сделано|готово|убрал|убрала|добавил|добавила|виправлено"+
			"|hecho|listo|corregido|arreglado|cambiado|feito|corrigido|pronto|ajustado|c'est fait|^fait|corrigé|modifié"+
			"|erledigt|behoben|korrigiert|geändert|angepasst|gefixt|fatto|corretto|sistemato|gedaan|opgelost|aangepast"+
			"|zrobione|poprawione|düzeltildi|düzelttim|đã sửa|sudah diperbaiki")},
	{Promised, anyOf("我[来去先]?(?:改|修|加|删|补|调整|处理)|马上改|修正します|対応します|(?:수정|반영)하겠", "исправлю|поправлю|lo corrijo|vou corrigir|je corrige|mache ich")},
	{Agreed, anyOf(
		"^(?:好的?|嗯+啊?|对的?|可以|收到|是的|行)(?:$|[\\s，。！,.!~])|有道理|忘[了记]|了解|承知|確かに|^네|알겠",
		"согласен|согласна|de acuerdo|tienes razón|concordo|d'accord|bien vu|stimmt|einverstanden")},
}

// anyOf matches phrases of scripts without spaces anywhere, and others as whole words.
func anyOf(unspaced, spaced string) *regexp.Regexp {
	return regexp.MustCompile(unspaced + `|(?:^|[^\pL])(?:` + spaced + `)(?:$|[^\pL])`)
}

// foreignStance is Silent for a reply that it does not know.
func foreignStance(reply string) Stance {
	const longest = 160
	reply = strings.ToLower(strings.TrimSpace(reply))
	if len(reply) > longest || strings.ContainsAny(reply, "?？吗") || IsEnglish(reply) {
		return Silent
	}
	for _, known := range foreignReplies {
		if known.phrases.MatchString(reply) {
			return known.stance
		}
	}
	return Silent
}

// IsEnglish reports whether a text has enough of the small words of English.
// One of a word or two may have none.
func IsEnglish(prose string) bool {
	small, all := 0, 0
	for _, word := range words.Split(prose) {
		first, _ := utf8.DecodeRuneInString(word)
		switch word = strings.ToLower(word); {
		case smallWords[word]:
			small, all = small+1, all+1
		case words.IsUnspaced(first):
			all += utf8.RuneCountInString(word)
		default:
			all++
		}
	}
	return small > 0 && 7*small >= all
}
