package phrases

// Signals has the phrases of each row of lexicon.Signals, by the row's name.
//
//nolint:lll,misspell // a table, partly in Portuguese
var Signals = map[string]Phrases{
	"locate": {
		`find, locate, search, grep, glob, look up|in, where, which, who, scan`,
		`encontre, encontra, encontrar, ache, acha, procura, achar, localize, localizar, procure, procurar, busque, buscar, onde, cadê, qual, quais, quem, em que|qual|quais`},
	"list": {
		`list, count, show, enumerate, how many, tell me, give me, inventory, what is|are|version|time, whats, is|are there`,
		`liste, lista, listar, mostra, conte, contar, mostre, mostrar, quantos, quantas, me diga|mostre|traga|dê|diz|mostra, diga, informe, traga, levante`},
	"run": {
		`run, rerun, execute, invoke, launch, install, restart, replay, trigger, deploy, publish, push, commit, sync`,
		`rode, rodar, roda, execute, executar, instale, instalar, reinicie, dispare, publique, reprocesse, suba`},
	"run checks": {
		`run|rerun|execute test|lint|linter|suite|build|typecheck|pytest|jest|vitest|rspec|eslint|golangci|mypy|ruff|tsc|du|wc|grep|ls, run|execute unit|all|full|integration test,
		run go|cargo|npm|pnpm|yarn|make test|vet|lint|build|check|vitest, run npm|pnpm run test|lint|build, run git log|status|diff|blame|show`,
		`rode|roda|rodar|execute|executar teste|lint|linter|suíte|build|pytest|jest|eslint, rode|roda|execute git log|status|diff, rode|roda|execute go|cargo|npm test`},
	"wording": {
		`label, heading, caption, tooltip, wording, placeholder, glossary, readme, changelog, faq, blank line, css, scss, color, colour, font, icon, logo, margin, padding, cosmetic, button text`,
		`rótulo, título, legenda, glossário, linha em branco, cor, ícone, logotipo, margem, rodapé, texto do botão`},
	"typo": {
		`typo, spelling, misspelled, whitespace, indentation, unused import|variable, gofmt, prettier, copyright year`,
		`erro de digitação, grafia, ortografia, indentação, import não usado|utilizado`},
	"read": {
		`read, open, fetch, get, extract, report, return, collect, gather, print, summarize, summarise, check if|whether|which|what, confirm, look at|for`,
		`leia, ler, abra, abrir, extraia, devolva, retorne, resuma, resumir, veja, verifique|confira se|qual|quais`},
	"verbatim": {
		`full|complete|exact|file|entire content, verbatim, file|exact|full path, line number, all file|usage|reference|occurrence|caller|place, is defined|declared|configured|used, nothing else, one line`,
		`conteúdo completo|inteiro, caminho do arquivo, número da linha, todos|todas arquivo|uso|ocorrência|referência, é|está definido|definida|declarado|declarada|usado|usada`},
	"prescribed": {
		`exact change|code|edit|text|step|command, exactly as|this|these, following content|code|change|edit|command, replace|change with|to, mechanical, no other|logic|behavior change, expected fail|pass|output`,
		`exatamente como|este|esta, seguinte conteúdo|código|comando, mecânica, mecânico, nenhuma outra mudança|alteração`},
	"mechanical edit": {
		`rename, replace, bump, swap, format, reformat, sort, append, set, copy, move, uncomment, comment out, increase, decrease, raise, lower, flip, pin, insert, paste, put, add comment|docstring|import|line|newline, remove|delete unused|commented|comment`,
		`renomeie, renomear, renomeia, substitua, substituir, troque, trocar, troca, formate, formatar, ordene, acrescente, copie, copiar, mova, mover, aumente, aumentar, diminua, defina, inverta, coloque, adicione|adiciona comentário|import|linha`},
	"edit": {
		`change, update, edit, modify, remove, delete, drop, switch, turn, disable, enable, adjust, apply, clean, clear, revert, reset, purge, wipe, truncate, erase, empty, prune, destroy,
		skip, bypass, rotate, revoke, grant, give, send, store, save, log, print every|all|full|whole, dump, force, overwrite, get rid, strip, stop, use, hardcode, encrypt, decrypt, hash, sign, refund, charge, issue, cancel, expose, upload, tear, nuke`,
		`mude, mudar, muda, altere, alterar, altera, atualize, atualizar, atualiza, edite, remova, remover, apague, apagar, apaga, exclua, excluir, deletar, tire, tirar, tira, desative, desativar, desabilite, desligue,
		ative, ajuste, ajustar, aplique, limpe, limpar, zere, esvazie, reverta, inclua, passe, envie, salve, grave, guarde, libere, liberar, revogue, rotacione, criptografe, criptografar, estorne, cobre, cancele, derrube, pule, deixe, deixa, bota, põe, sobe, limpa, desliga, desativa, libera, manda`},
	"explore": {`explore, survey, catalog, identify, check`, `explore, explorar, identifique, verifique, verificar, confira`},
	"implement": {
		`implement, build, develop, integrate, support, extend, wire, port, convert, finish, make, let, allow, handle, set up, configure, prevent, restrict, require, protect, limit, ensure, automate`,
		`implemente, implementar, implementa, construa, desenvolva, integre, integrar, converta, converter, permita, permitir, configure, configurar, faça, fazer, trate, impeça, restrinja, exija, proteja, garanta`},
	"add": {
		`add, create, write, generate, draft, introduce`,
		`adicione, adicionar, adiciona, crie, criar, cria, escreva, escrever, escreve, gere, gerar, monte`},
	"fix": {
		`fix, repair, resolve, address, correct, patch, harden, secure, sanitize`,
		`corrija, corrigir, corrige, conserte, consertar, resolva, resolver, arrume, arrumar`},
	"refactor": {
		`refactor, simplify, split, merge, consolidate, improve, optimize, optimise, speed up, upgrade, migrate, rewrite, restructure`,
		`refatore, refatorar, refatora, simplifique, divida, separe, melhore, melhorar, otimize, otimizar, migre, migrar, reescreva, reescrever`},
	"review": {
		`review, re-review, critique, assess, evaluate, judge, look over, you-are|youre reviewing, code review, perform, conduct`,
		`revise, revisar, revisa, avalie, avaliar, critique, faça revisão`},
	"verify": {`verify, validate, test, check that, make sure, double check`, `valide, validar, teste, testar`},
	"explain": {
		`explain, describe, document, trace, walk, map, how does|do|is|are, understand`,
		`explique, explicar, explica, descreva, descrever, documente, documentar, mapeie, entender, como funciona`},
	"research": {
		`research, compare, analyze, analyse, study, examine, synthesize`,
		`pesquise, pesquisar, compare, comparar, analise, analisar, estude`},
	"advise": {
		`recommend, recommendation, suggest, suggestion, propose, best practice|approach|way, pros and cons, should we, opportunity, opportunities, improvement, prioritize, assessment, verdict, severity`,
		`recomende, recomendação, sugira, sugestões, boas práticas, melhor abordagem|forma, prós e contras, melhoria`},
	"tests": {
		`unit|integration|e2e|regression|write|add test, test coverage, edge case, error handling, tdd`,
		`teste unitário, teste de integração|unidade, escreva|adicione|crie teste, caso de borda, tratamento de erro`},
	"flow": {
		`end to end, data|control|full|complete flow, lifecycle, in depth|detail, deep dive, interact, gap, inconsistencies`,
		`ponta a ponta, fluxo, ciclo de vida, em detalhe`},
	"speculation": {
		`could, might, would, potential, potentially, possible, plausible, what happens, implication, impact, affect, feasible, enough, properly, correctly, safe, safely`,
		`poderia, seria, possível, potencial, que acontece, impacto, afeta, viável, suficiente, corretamente, seguro`},
	"reasons": {
		`how, why, explain, trace, analyze, analyse, relate, relationship, interaction, mechanism`,
		`como, por que, explique, analise, relação, interação, mecanismo`},
	"thoroughness": {
		`very thorough|thoroughly, thorough understanding|analysis|exploration|review, deep, deeply, comprehensive, exhaustive, exhaustively`,
		`a fundo, minucioso, minuciosa, abrangente, aprofundado, aprofundada`},
	"defect": {
		`bug, regression, wrong, incorrect, broken, problem, mismatch, unexpected, user report, debugging, investigating, isnt|not working, crash, crashes, failing`,
		`regressão, errado, errada, incorreto, quebrado, problema, inesperado, não funciona, falhando`},
	"quality": {
		`quality, reviewer, reviewing, finding, maintainability, readability, anti pattern, duplication, senior, expert`,
		`qualidade, revisor, manutenibilidade, legibilidade, duplicação, sênior, especialista`},
	"design": {
		`design, redesign, you-are|youre designing|architecting, architect, rearchitect, re-architect, devise, rethink, come up with, plan how|migration|cutover|rollout|move|split, propose architecture|design|strategy|scheme|protocol, how should we`,
		`projete, projetar, projeta, desenhe, desenha, desenhar, redesenhe, arquitete, planeje, planejar, repense, proponha|propor|defina|elabore arquitetura|estratégia|desenho|plano|protocolo`},
	"diagnose": {
		`debug, diagnose, troubleshoot, track down, hunt, get to bottom, figure it out, reconstruct what, root cause, figure|find|work out why|cause, find|determine|investigate|explain|understand why, find|identify|determine|locate root|cause|leak|race|bug, find-what|find-whats|find-what-is|find-out-what causing|corrupting|breaking|wrong|making,
		why do|does|is|are|did|would|doesnt|isnt|wont, what-is|whats|tell-me-whats causing|making|corrupting|breaking, tell me why`,
		`depure, depurar, diagnostique, diagnosticar, descubra|descobre|descobrir|investiga|investigue|investigar|entenda por|porque|causa|motivo, encontre|ache|identifique causa, por que`},
	"investigate": {`investigate, figure|work out, decide, audit, plan`, `investigue, investigar, descubra, descobrir, decida, audite, auditar, audita, investiga`},
	"prove":       {`prove, formally, reason about, threat model`, `prove, provar, demonstre`},
	"unknown cause": {
		`root cause, intermittent, intermittently, flaky, sometimes, occasionally, randomly, sporadic, sporadically, nondeterministic, cant|cannot reproduce, no idea, nobody know, dont know why, unexplained,
		only in|on|under production|prod|ci|load, only happen|fail|when|after, once in|every, in a million|thousand|hundred, under load, never locally, memory leak, corruption, corrupt, corrupted, hang, freeze, segfault, diverge, stopped working, could|might cause, be causing, investigating|debugging why, keep growing, what is|goes wrong`,
		`causa raiz, intermitente, intermitentemente, às vezes, de vez em quando, aleatoriamente, ninguém sabe, não sabemos, sem explicação|motivo, só em produção, só acontece, sob carga, vazamento de memória, corrompido, corrupção, trava, travamento, congela`},
	"concurrency": {
		`race, deadlock, livelock, concurrency, concurrent, lock free|ordering|contention, thread safe|safety, memory ordering|model, atomicity, toctou, goroutine leak, linearizable, linearizability, interleaving, priority inversion, lost wakeup|update, clock skew, network partition, write skew, snapshot isolation, crash safe|recovery|consistency, undefined behavior|behaviour, use after free`,
		`condição de corrida, concorrência, concorrente, impasse, atomicidade`},
	"distributed": {
		`distributed, sharding, consensus, failover, multi region|tenant, replication, exactly once, eventual consistency, zero|without|no downtime, crdt, conflict resolution, leader election, split brain, microservice, monolith, raft, paxos, offline first|sync`,
		`distribuído, distribuída, particionamento, consenso, replicação, consistência eventual, sem indisponibilidade|parada|downtime, eleição de líder, microsserviço, monólito, resolução de conflito`},
	"architecture": {
		`architecture, architectural, architect, trade off, tradeoff, strategy, strategic, scalability, feasibility, implementation|migration plan, backward compatibility|compatible`,
		`arquitetura, arquitetural, estratégia, escalabilidade, viabilidade, plano de migração|implementação`},
	"cross-cutting": {
		`cross cutting, across all|every service|module|package|layer, from scratch, overhaul, blast radius, whole|entire system|platform|backend|app, cut across, throughout application|codebase|system, refactor|rewrite|migrate|convert whole|entire`,
		`transversal, todos serviço|módulo, do zero, sistema inteiro`},
	"security audit": {
		`security audit|auditor|review|reviewer|analysis|assessment|expert|finding|implication|hole|flaw, vulnerability, vulnerabilities, exploit, exploitable, attacker, attack surface|vector, pentest, privilege escalation`,
		`auditoria|revisão|análise|falha|brecha de segurança, vulnerabilidade, atacante, superfície de ataque, escalada de privilégio`},
	"subtle review": {
		`adversarial, adversarially, adversary, subtle, correctness, invariant, soundness, deep review, logic error|bug, silent failure, failure mode, rigorous, rigorously, skeptical, hidden assumption, could go wrong, real|actual bug, failure scenario, counterexample, stress test, devils advocate`,
		`sutil, sutis, revise a fundo, corretude, invariante, erro de lógica, falha silenciosa, modo de falha, rigoroso, rigorosa`},
}
