"""Wording that gives a line away, in the main European languages, Chinese and Japanese."""

import re

_MONTH = (
    "(?:jan|feb|f[eé]v|m[aä]r|apr|avr|abr|ma[iyg]|mei|maa|jun|jui|giu|jul|lug|aug|ao[uû]|ago|se[pt]|o[ckut]t|nov"
    "|d[eéi][czs]|ene|gen|sty|lut|kwi|maj|cze|lip|sie|wrz|paź|lis|gru|янв|фев|мар|апр|ма[йя]|ию[нл]|авг|сен|окт|ноя|дек)"
    r"[^\W\d]{0,8}\.?"
)
DATE = re.compile(
    rf"\b{_MONTH} \d\d?(?:st|nd|rd|th)?\b|\b\d\d?(?:st|nd|rd|th|er|\.)? (?:de |of )?{_MONTH}(?!\w)|\b{_MONTH} \d{{4}}"
    r"|\d{4}[-/.]\d\d?[-/.]\d|\b\d\d?[-/.] ?\d\d?[-/.] ?\d{2,4}\b|\d ?月 ?\d\d? ?日"
    r"|\b(?:\d+|an?) ?\w+ (?:ago|fa|geleden|temu|назад|sedan)\b|\b(?:vor|il y a|hace|há) \d+ \w|\d ?\w{1,2}前"
    r"|\b(?:yesterday|gestern|hier|ayer|ieri)\b",
    re.I,
)
_UNIT = (
    r"(?:s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hrs?|hours?|d|days?|w|wks?|weeks?|mo|mos|months?|y|yrs?|years?|sekunden?"
    r"|minuten|stunden?|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?|secondes?|heures?|jours?|semaines?|mois|ans?"
    r"|segundos?|minut[oi]s?|horas?|d[ií]as?|semanas?|mes(?:es)?|a[ñn]os?|or[ae]|giorn[oi]|uur|dag(?:en)?)"
)
AGE = re.compile(
    rf"\b(?:\d\d?|an?|one) ?{_UNIT} (?:ago|fa|geleden)\b|\b(?:vor|il y a|hace|há) (?:\d\d?|eine[mr]|une?|una) {_UNIT}\b"
    r"|\b\d\d? \w+ (?:temu|назад|sedan)\b|\d ?(?:秒|分钟?|分鐘|小[时時]|時間|[天日])前|^just now$",
    re.I,
)
# A quick test that a line may have an age.
AGE_WORD = re.compile(r" (?:ago|fa|geleden|temu|назад|sedan|now)\b|[Vv]or |l y a |ace |á |前")
SHORTHAND_AGE = re.compile(r"\d\d? ?(?:[smhdwy]|min|hr|mo|mon|yr)")
CLOCK = re.compile(r"\d[:h]\d\d\b")

_PRICE = r"[$€£¥₹₽] ?\d|\d ?(?:[$€£¥₽円元]|(?:eur|euros?|usd|gbp|chf|kr|zł|kč)\b)|\b(?:eur|usd|gbp|chf) ?\d"
PRICE = re.compile(_PRICE, re.I)
FACT = re.compile(
    rf"{_PRICE}|\b(?:sku|isbn|ean|gtin|mpn|artikelnummer|réf(?:érence)?|art\.?-?nr|(?:product|item|part|model|article)"
    r" (?:code|number|no|id))\b|\b(?:code|ref|model|when|date|datum|fecha|starts?|doors"
    r"|venue|price)\.? ?:|品番|型番|货号",
    re.I,
)

BYLINE = re.compile(
    r"\W{0,3}(?:\b(?:by|von|par|por|di|door|av|af|przez|author|autor|auteur|autore|автор)\b:? (?-i:[^\sa-z\d])"
    r"|(?:written|posted|published|submitted|reviewed|(?:last )?(?:updated|modified|edited)|veröffentlicht|geschrieben"
    r"|(?:zuletzt )?aktualisiert|publié|posté|écrit|mis à jour|publicado|escrito|actualizado|pubblicato|scritto"
    r"|geplaatst|gepubliceerd|opublikowano|опубликовано)\b|this (?:entry|post) was (?:posted|published)"
    r"|作者|投稿日|投稿者|公開日|更新日|发布[于时日]|发表于)",
    re.I,
)
SIGNED_DATE = re.compile(r"\d{4}\W{1,4}(?:by|von|par|por|di|door) (?-i:[^\sa-z\d])|\b\d+ min(?:ute)?s?\.? read\b", re.I)
# "Built in 1920" and "Served in 2 bowls" are content, so everyday verbs need a duration, a clock or a server too.
STAMP = re.compile(
    r"\W{0,3}(?:(?:(?:this )?page (?:was )?)?(?:(?:rendered|generated|cached|retrieved|last (?:updated|modified|edited"
    r"|changed)|generiert|généré|generado) ?(?:(?:at|on|in|by|from|am|le|en|el)\b|:)|printed from"
    r"|redirected from|weitergeleitet von|redirigé depuis|redirigido desde"
    r"|(?:served|built|loaded|printed|created) (?:at|on|in|by|from) .{0,40}?(?:\d ?(?:ms"
    r"|s|secs?|seconds)\b|\d:\d\d:\d\d"
    r"|\b(?:node|server|host|web|worker|cache)[- ]?\d))|(?:request|session|trace|ray) id\b|server time|©"
    r"|copyright (?:©|\(c\)|\d{4}))",
    re.I,
)
PRINT_NOTICE = re.compile(r"(?:the |this is (?:a|the) )?print(?:able|er[- ]friendly)? (?:version|view)\b", re.I)
COMMAND = re.compile(
    r"\W*(?:(?:go |return )?back(?: to .{1,40})?|return to .{1,40}|(?:skip|jump) to .{1,20}|top of (?:the )?page"
    r"|print(?:able| this)?(?: page| article| view| version)?|(?:edit|share|email) this \w+|zurück(?: zu.{1,30})?"
    r"|nach oben|drucken|retour(?: .{1,30})?|imprimer|volver(?: .{1,30})?|imprimir)\W*",
    re.I,
)
TAG_LABEL = re.compile(
    r"(?:tags?|tagged(?: with| as| in)?|filed (?:under|in)|posted in|categor(?:y|ies"
    r"|ized as|ía|ías|ia|ie)|topics|labels"
    r"|keywords|schlagw(?:orte|örter)|kategorien?|étiquettes|mots[- ]clés|catégories?|etiquetas|tagi|теги|метки"
    r"|タグ|カテゴリー?|标签|分类|share(?: this| on)?|teilen|partager|compartir)\s?(?:[:：]|$|(?=\s))",
    re.I,
)
RELATED_TITLE = re.compile(
    r"(?:related(?: (?:posts?|articles?|products?|items|stories|news|content|reading|links|pages|resources))?"
    r"|(?:similar|recommended|popular|recent|latest|more|other) (?:posts|articles|products|items|stories|news)"
    r"|you (?:may|might|will|could)(?: also)? (?:like|enjoy|love|be interested).{0,12}|recommended for you"
    r"|(?:customers|people|others) (?:who .{0,30})?also \w+|frequently bought together|recently viewed.{0,10}"
    r"|read (?:next|also)|also read|up next|more (?:from|like) .{1,30}|most (?:read"
    r"|popular|viewed)|popular|archives|see more|quick links"
    r"|trending(?: now)?"
    r"|(?:ähnliche|verwandte|weitere) (?:artikel|beiträge|produkte)|das könnte \w+ auch \w+|kunden kauften auch"
    r"|(?:articles|produits) (?:similaires|connexes|liés|associés)|vous aimerez aussi|[aà] lire aussi"
    r"|(?:artículos|productos|artigos|produtos|entradas) relacionad[oa]s|también te puede \w+"
    r"|(?:articoli|prodotti) correlati|gerelateerde \w+|podobne \w+|похожие \w+|関連(?:記事"
    r"|商品)|相关(?:文章|商品|推荐))"
    r"\W{0,3}",
    re.I,
)

_COMMENTS = (
    r"comments?|kommentar(?:e|er)?|leserkommentare|commentaires?|coment[aá]rios?|comment[io]|reacties?|kommentt?ia?"
    r"|kommentit|komentarz[ey]?|komentář[eů]?|comentarii|hozzászólás(?:ok)?|σχόλι[αο]"
    r"|комментари[йияе]в?|коментар\w{0,2}"
    r"|yorum(?:lar)?|评论|評論|留言|コメント"
)
COMMENTS_TITLE = re.compile(
    rf"\W*(?:(?:\d+|no|one|an?|all|readers?['’]?|user|latest|ein|keine|un|vos|les|网友|读者"
    rf"|最新|全部) ?(?:件の|[条條则則])?)? ?"
    rf"(?:{_COMMENTS})(?:一覧|欄|列表|区)?(?:\W*\d*\W*[件条]?\W*| (?:on|to|for|zu|sur|en|su|op|em|do|к) .+| so far\W*)"
    r"|(?:\d+|one) (?:thoughts? on|repl(?:y|ies) to|responses?(?: to)?|gedanken zu|antworten auf|réponses à)\b.*"
    r"|(?:what (?:our )?readers say|reader responses|join the (?:discussion|conversation))\W*",
    re.I,
)
REPLY_TITLE = re.compile(
    r"(?:(?:leave|add|post|write|submit) (?:a|your) (?:reply|comment)|schreibe einen kommentar|laisser un commentaire"
    r"|deja una? (?:comentario|respuesta)|lascia un commento|deixe um comentário|geef een reactie|dodaj komentarz"
    r"|добавить комментарий|コメントを残す|发表评论|发表回复)(?: cancel reply)?\W*",
    re.I,
)
NO_COMMENTS = re.compile(
    rf"(?:there are )?(?:no|noch keine|keine|aucun|sin|no hay|nessun) (?:{_COMMENTS})|be the first", re.I
)
SAYS = re.compile(
    r"\b(?:says|said|wrote|sagt|schrieb|dit|écrit|dice|dijo|disse|scritto|schreef)\s?:|より:|说[道:：]", re.I
)
# A quick test, on lower case, that a line may be one of the two titles above.
COMMENT_WORD = re.compile(
    "omm?ent|reacti|hozzá|σχόλ|омм?ент|yorum|评论|評論|留言|回复|コメント|thought|repl|respons|respuesta|gedanken|antworten"
    "|réponses|readers|join the"
)
REVIEW_WORD = re.compile(r"review|bewertung|erfahrung|\bavis\b|opini[oó]n|reseña|recensi|отзыв|レビュー|评价", re.I)
DIGIT = re.compile(r"\d")


def without_figures(text: str) -> str:
    """The same for lines that differ only in a time, a counter or a token."""
    return (
        " ".join("0" if any(map(str.isdigit, word)) else word for word in text.split()) if DIGIT.search(text) else text
    )
