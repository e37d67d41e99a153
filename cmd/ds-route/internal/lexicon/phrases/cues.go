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
		npm|pnpm|yarn|cargo audit, audit log|trail, lock file, package|cargo|poetry|yarn|pnpm lock, event|graphql subscription, secret santa|sauce, error|exit|status code, this checkout, log level, plan mode, race car|track, van|von der|den, et al,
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
		`de, do, da, dos, das, em, no, na, nos, nas, deste, desta, desse, dessa, neste, nesta, nesse, nessa, para, pra, com, sem, por, sobre, que, qual, quais, onde, quando, como, se, quem`},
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
	lexicon.Explores: {
		`explore, exploring, exploration, understand, understanding, get|getting familiar, familiarize, familiarise, deep dive, get|build picture|sense|feel, mental model, need|want|trying to learn`,
		`explore, explorar, exploração, entender, entenda, entendimento, compreender, compreenda`},
	lexicon.Synthesis: {
		`how, compare, comparison, contrast, differ, difference, full|complete|comprehensive|detailed|thorough summary|summaries|overview|picture|analysis|report|understanding|explanation|breakdown|walkthrough,
		summarize|summarise everything|whole|entire|architecture, overall architecture|design|flow, walk me through, end to end, fit|work together, what happen, whole|full|complete|entire flow|lifecycle`,
		`como, que acontece, fluxo completo|inteiro, compare, comparação, diferença, resumo|relatório|panorama completo|detalhado, análise|visão|explicação completa|detalhada|geral`},
	lexicon.Quantity: {`how many|much|long|often|big|large|old`, ``},
	lexicon.Flaw: {
		`sql|nosql|command|shell|code|ldap|xpath|template|header|log|prompt|crlf|html|script injection, injection risk|flaw|bug|attack|issue|hole|vector|sink, sqli, injectable, xss, csrf, xsrf, ssrf, ssti, xxe, idor, rce, redos, lfi,
		cross site scripting, request forgery|smuggling, path|directory traversal, zip slip, open|unvalidated redirect, prototype pollution, mass assignment, clickjacking, session fixation|hijacking, timing attack|leak, remote|arbitrary code execution,
		buffer|heap|integer overflow, buffer overrun, use after free, double free, out of bound read|write, privilege escalation, auth|authentication|authorization|login|sandbox bypass|bypasses|escape, broken access control,
		insecure|unsafe deserialization|deserialisation|randomness|default|eval, insecure direct object reference, weak crypto|cryptography|cipher|hashing|randomness, unsanitized|unsanitised|unescaped input|output|html|sql, unsanitized|unsanitised|unescaped user input,
		hardcoded|hard-coded|leaked|exposed|committed secret|credential|password|key|token, hardcoded|hard-coded|leaked|exposed api key, missing auth|authentication|authorization, missing auth|authentication|authorization|permission|access check,
		xss|csrf|ssrf|idor|xxe|traversal|overflow|security bug|risk|issue|hole|flaw|problem|weakness|weaknesses|vector|sink, vulnerability, vulnerabilities, vuln, vulnerable, exploitable, owasp top 0`,
		`injeção de sql|comando|código, injeção sql, travessia de diretório|caminho, redirecionamento aberto, estouro de buffer, escalada de privilégio, desserialização insegura, vulnerabilidade, vulnerável, vulneráveis,
		falha|brecha|problema de segurança, segredo|senha|credenciais exposto|exposta|vazado|vazada`},
	lexicon.Defence: {
		`filter, middleware, token, cookie, header, protection, guard, helper, module, setting, config, configuration, option, flag, rule, scanner, test, fixture, doc, documentation, page, section, report, ticket, policy`, ``},
	lexicon.Deletes: {
		`delete, remove, erase, rm, trash, discard, drop, get rid of, deletion, removal, to delete|remove|erase|drop, for deletion|removal, to|must|should|can be deleted|removed|erased, safe to delete|remove`,
		`apague, apagar, exclua, excluir, remova, remover, deletar, exclusão, remoção, para apagar|excluir|remover|deletar, serem|ser apagado|excluído|removido|apagada|excluída|removida`},
	lexicon.Files: {
		`file, folder, directory, directories, dir, path, script, these, those, them, following, below, everything`,
		`arquivo, pasta, diretório, caminho, estes, esses, seguinte, abaixo, tudo`},
	lexicon.Chooses: {
		`use, using, with, pick, choose, prefer, model, only, stay|remain|run|stick on|with, run|do|keep|handle|answer this|it|task|this-task on|with|using|in, give|send|route|leave this|it|task|this-task to,
		i|we want|need|prefer, this|it|task|this-task need|require|deserve, need, require, this|it|task|this-task|you must|should|has-to|needs-to run|stay|be-run|be-done|be-handled on|with|by, must run|stay on, this is job|task for,
		do-not|dont|never use|pick, do-not|dont|never switch|move|drop|fall-back to, do-not|dont|never run|do|send|give|route this|it on|with|to, not, no`,
		`usar, usa, usando, utilize, com, modelo, prefira, fique|mantenha|rode|execute no|com, rode|faça|execute|mantenha isso|isto|esta-tarefa no|com, quero, preciso do, não use|utilize`},
	lexicon.ModelName: {
		`opus|sonnet|haiku|fable|mythos, opus|sonnet|haiku|fable|mythos 0|0-0|model|only|here, gpt 0|0-0, gpt 0|0-0 codex|mini|pro|sol,
		best|strongest|smartest|largest|biggest|top|frontier|most-capable|most-powerful|strong|big|same|parent|current|smaller|cheaper|weaker|lesser|small|cheap model`,
		`melhor|mesmo modelo, modelo mais forte|capaz|barato|fraco, modelo menor`},
	lexicon.KeepsModel: {
		`do-not|dont|never|no downgrade|downshift|downgrading|downshifting, do-not|dont|never downgrade|downshift|reroute this|it|me|model|task|agent|subagent, do-not|dont|never downgrade|downshift|reroute this task|agent|subagent|request|one,
		not|never be downgraded|downshifted|rerouted, no model downgrade, without downgrading, opus|sonnet only|please|required`,
		`não rebaixe, não rebaixe modelo|tarefa|isto|isso, não rebaixe esta|essa tarefa, sem rebaixar, sem rebaixar modelo, não faça downgrade`},
	lexicon.English: {
		`the, and, of, to, is, are, that, this, with, for, from, it, which, what, where, how, why, all, each, any, not, be, on, by, you, we, should, when, into, if, at, or`, ``},
	lexicon.Portuguese: {``,
		`não, você, uma, um, em, ao, aos, pelo, pela, com, dos, na, nas, são, estão, também, onde, qual, quais, isso, esse, essa, seu, sua, ou, mas, foi, tem, há, depois,
		arquivo, função, quando, sem, já, até, muito, nosso, nossa, ele, ela, quem, faça, quero, preciso, pasta, linha, fica, os, da, pra, pro, num, numa, meu, minha, só, vou, ainda, agora, então, tudo`},
	lexicon.Iberian: {``, `de, que, para, por, se, como, todo, toda, cada, este, esta, sobre, entre, e, o`},
	lexicon.Foreign: {`el, los, del, y, en, una, un, la, las, con, al, es, donde, cual, cuale, archivo, fichero, pero, cuando, hay, muy, puede, funcion, anade, agrega, encuentra,
		prueba, carpeta, ejecuta, escribe, arregla, muestra, dime, renombra, cambia, reemplaza, nuevo, disena, lo, su, sin,
		le, les, des, du, et, est, une, dans, pour, avec, sur, qui, pas, ce, cette, sont, tous, aux, au, fichier, trouve, trouver, ajoute, ajouter, cherche, fonction, vous, supprime,
		der, die, und, ist, nicht, mit, den, dem, ein, eine, einen, für, von, zu, auf, alle, wo, wird, datei, dateien, finde, suche, bitte, füge, aus, nach, sie, oder,
		il, di, che, gli, della, delle, dei, nel, nella, sono, tutti, tutte, dove, questo, trova, aggiungi, alla, degli, viene,
		het, een, van, voor, niet, naar, zoek, waar, och, att, som, inte, det, og, ikke, jest, nie, się, oraz, gdzie, plik, bir, için, bu, yang, dan, untuk, dengan, semua, cari,
		luego, después, entonces, borra, borrar, borralo, datos, también, ahora, ensuite, puis, après, supprimer, supprimez, efface, effacer, toutes, données, leur,
		danach, dann, anschließend, außerdem, lösche, löschen, loeschen, entferne, entfernen, alles, auch, zum, zur, einer, keine, poi, dopo, cancella, rimuovi, dati, daarna, verwijder, następnie, potem, wszystkie, lalu, kemudian, hapus, sonra`, ``},
}
