package phrases

import "downshift/cmd/ds-route/internal/lexicon"

// Cues has the phrases of each of the lexicon's cues.
//
//nolint:lll,misspell // a table, partly in Portuguese
var Cues = map[lexicon.Entry]Phrases{
	lexicon.LeadIn: {
		`and, or, please, also, first, now, next, finally, quickly, carefully, thoroughly, briefly, simply, lets, help, help me|us,
		can|could|would you, you to, you|we must|should|will, need|want|have|like|going to, job|task|goal|mission is to, forget to, be sure to`,
		`e, ou, favor, também, primeiro, agora, por fim, pode, poderia, preciso, precisamos, quero, vamos, que você, preciso|quero que, tarefa é`},
	lexicon.Contrast: {`then, but, just, instead, so, afterwards`, `depois, em seguida, mas, apenas, só, então`},
	lexicon.HandsOff: {
		`do-not|dont|never|must-not touch|modify|change|edit|write|create|run|delete|remove|commit|push|use|fix|implement|review|audit|design|make|add|print|include|worry|propose,
		without touching|modifying|changing|editing|running|deleting, no need to, out of scope, not your job|task, not asking, never git|rm|force`,
		`não|nunca mexa|altere|modifique|edite|mude|rode|execute|apague|remova|faça|toque|use|corrija|implemente|revise|precisa,
		sem mexer|alterar|modificar|editar|rodar|executar|apagar, fora do escopo`},
	lexicon.Harmless: {
		`design|color|colour|theme|spacing|css|max|input|output|special|llm|prompt|completion|cache|lexer|parser|cancellation|page|0 token,
		token bucket|count|usage|budget|limit|cost|efficiency|stream|type|estimate, design system|doc|document|file|spec|decision|md, git checkout, checkout branch|main|step|action,
		action checkout, primary|foreign|translation|cache|object|map|sort|arrow|config|json|yaml|i18n key, key file|finding|question|point|change|decision|function|type|press|binding,
		drop down|shadow|zone|in, drag and drop, in charge, commit|content|git|file hash, hash map|table|set, function|method|type|call signature, aria|your role,
		npm|pnpm|yarn|cargo audit, audit log|trail, lock file, package|cargo|poetry|yarn|pnpm lock, event|graphql subscription, secret santa|sauce, error|exit|status code, this checkout, log level, plan mode, race car|track,
		module|dist|build|coverage|pycache folder|directory`,
		`token de design|cor|tema, chave primária|estrangeira, chave de tradução|cache, senha de atendimento, assinatura da|do função|método, por conta, de vez em quando, leve|levar em conta, pasta|diretório dist|build|node|coverage`},
	lexicon.Defers: {
		`follow|execute|read its|those|these|all|your instruction, follow|execute instruction|step|plan|brief|it, do what|whatever|everything, do as it, what it say, carry out|it,
		implement|execute|do|complete|finish|start|continue|resume|handle|perform|work-on|continue-with|proceed-with|pick-up task|step|phase|item|plan|story|spec|section|part|milestone|ticket,
		implement|execute|do|complete|finish|continue-with next|remaining|first|last|rest|everything|what|it|them, implement|execute|follow|complete doc|plan|todo|task|tmp,
		implement|make|apply|do|complete change|work|feature|fix described|listed|specified|outlined, continue executing|implementing, act on it, proceed as|accordingly, continue from|where, work through,
		run|apply|do|fix|address|resolve|follow|go-through|run-through step|instruction|checklist|item|command|change|finding|everything in|from|listed|described, run|follow|go-through|run-through step of, run|follow|execute runbook|playbook|checklist`,
		`siga|seguir|execute|cumpra instruções|passo|plano|roteiro|que, faça|fazer|implemente|implementar que|tudo,
		implemente|implementar|execute|executar|faça|fazer|conclua|continue tarefa|passo|etapa|fase|item|plano|próxima|próximo|especificação,
		continue de onde, rode|aplique|execute|faça|resolva|corrija passo|instruções|etapa|iten|comando|mudança|alterações|tudo de|do|em|no|listado|listada|descrito|descrita`},
	lexicon.Starts: {
		`implement, execute, run, follow, apply, start, begin, proceed, continue, resume, go, go ahead, get started|going, get to work|it, start work|working|implementing, carry on, take it from there, finish, start|begin working on, work on`,
		`implemente, implementa, implementar, execute, executa, executar, rode, roda, siga, segue, aplique, faça, cumpra, comece, começa, inicie, continue, continua, prossiga, mãos à obra, comece a trabalhar|implementar, manda ver, toca`},
	lexicon.Elsewhere: {
		`task|instruction|assignment|brief|mission is|are in|at|described|written|defined, for your|full task|instruction|assignment|brief, for instruction`,
		`tarefa|instruções está|estão em|no|na|descrita|descritas`},
	lexicon.Document: {`md, txt, yaml, yml, json, rst, pdf, org, plan, spec, file, document, brief, ticket, issue`, `plano, arquivo, documento, especificação`},
	lexicon.Pronoun:  {`it, them, those, these, ones, it|them up|out|away|off, its|their content|value`, `o, a, os, as, lo, la, los, las, ele, ela, isso, esse, essa, todos, todas, tudo, conteúdo`},
	lexicon.Link: {
		`in, on, at, of, to, for, from, with, without, by, under, inside, about, that, which, where, when, how, why, whether, if, who, older, created, using, except`,
		`de, do, da, dos, das, em, no, na, nos, nas, para, pra, com, sem, por, sobre, que, qual, quais, onde, quando, como, se, quem`},
	lexicon.Through: {
		`content|value|all|rid of, value|file|everything|whats|what-is|object|entries in|inside|under|from, see|check|find|list|out which, look|search for, line|code|if|condition that`,
		`conteúdo|valor|valore|arquivo|tudo de|do|da|em|no|na, que tem|há|está em|no|na, veja|verifique|confira quais, procure por, linha|código|if|condição que`},
	lexicon.Writes: {
		`write|save|put|record|append|store|output|dump|export it|them|this|your|report|finding|result|summary|list|answer|note|everything, write|save|append|output|export to|into|up|down,
		written|saved|appended|exported to|into|at, report|output|result|finding|summary|note file|path, report|finding|result|summary|answer|list goes|go|belongs in|into|to, new file,
		produce|leave|deliver file|document|doc|markdown|patch, write|edit tool, in place,
		fix|correct|update|remove|delete|replace|rename|repair|patch it|them|any|each|those|these|what|whatever|all|everything,
		fixing|correcting|updating|removing|deleting|replacing|renaming it|them|any|each|those|these|what|whatever, need fixing|updating|removing,
		should|must|to be fixed|corrected|updated|removed|deleted|replaced|renamed|written|saved|created|added|changed`,
		`salve, salvar, grave, gravar, escreva, escrever, registre, anote, corrija, corrigir, corrigindo, novo arquivo, arquivo de saída|relatório,
		deve|devem ser salvo|salva|gravado|gravada|escrito|escrita|corrigido|corrigida|removido|removida|atualizado|atualizada`},
	lexicon.English: {
		`the, and, of, to, is, are, that, this, with, for, from, it, which, what, where, how, why, all, each, any, not, be, on, by, you, we, should, when, into, if, at, or`, ``},
	lexicon.Portuguese: {``,
		`não, você, uma, um, em, ao, aos, pelo, pela, com, dos, na, nas, são, estão, também, onde, qual, quais, isso, esse, essa, seu, sua, ou, mas, foi, tem, há, depois,
		arquivo, função, quando, sem, já, até, muito, nosso, nossa, ele, ela, quem, faça, quero, preciso, pasta, linha, fica, os, da, pra, pro, num, numa, meu, minha, só`},
	lexicon.Iberian: {``, `de, que, para, por, se, como, todo, toda, cada, este, esta, sobre, entre, e, o`},
	lexicon.Foreign: {`el, los, del, y, en, una, un, la, las, con, al, es, donde, cual, cuale, archivo, fichero, pero, cuando, hay, muy, puede, funcion, anade, agrega, encuentra,
		prueba, carpeta, ejecuta, escribe, arregla, muestra, dime, renombra, cambia, reemplaza, nuevo, disena, lo, su, sin,
		le, les, des, du, et, est, une, dans, pour, avec, sur, qui, pas, ce, cette, sont, tous, aux, au, fichier, trouve, trouver, ajoute, ajouter, cherche, fonction, vous, supprime,
		der, die, und, ist, nicht, mit, den, dem, ein, eine, einen, für, von, zu, auf, alle, wo, wird, datei, dateien, finde, suche, bitte, füge, aus, nach, sie, oder,
		il, di, che, gli, della, delle, dei, nel, nella, sono, tutti, tutte, dove, questo, trova, aggiungi, alla, degli, viene,
		het, een, van, voor, niet, naar, zoek, waar, och, att, som, inte, det, og, ikke, jest, nie, się, oraz, gdzie, plik, bir, için, bu, yang, dan, untuk, dengan, semua, cari`, ``},
}
