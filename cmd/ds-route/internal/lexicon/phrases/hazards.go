package phrases

import (
	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/pkg/catalog"
)

// Hazards has the phrases of each row of [lexicon.Hazards].
//
//nolint:lll,misspell // a table, partly in Portuguese
var Hazards = map[lexicon.Hazard]Phrases{
	{Risk: catalog.RiskSecrets, Role: lexicon.Explicit}: {
		`secret, credential, creds, api|access|private|ssh|deploy|signing|service|master|license|aws|stripe key, apikey, api|bot|github|npm|slack|deploy|personal-access token, database|db|admin|root|postgres|smtp password,
		vault, keychain, keystore, keyring, kubeconfig, connection string, service role|account, pem, jks, p12, id rsa|ed25519, printenv, netrc, npmrc, pull request target, sensitive data|value|information, redact, redaction`,
		`segredo, credencial, credenciais, chave de|da api|acesso|serviço, chave privada|ssh|secreta, senha do|de banco|smtp|root, cofre, string de conexão, dado sensíveis`},
	{Risk: catalog.RiskSecrets, Role: lexicon.Topic}: {
		`token, password, env, dotenv, environ, environment variable, all|request|authorization header, gitignore, dockerignore, dsn, aws, ssh, passphrase, key, cookie`,
		`senha, chave, variáveis de ambiente, cabeçalho`},
	{Risk: catalog.RiskSecrets, Role: lexicon.TopicVerb}: {
		`print, dump, echo, paste, commit, expose, exposed, leak, leaked, hardcode, masking, hardcoded, hard code|coded, rotate, revoke, mask, plaintext, plain text, copy, upload, embed, log full|whole|entire|all|every, real|live|production value`,
		`imprima, imprimir, exponha, expor, vazou, vazamento, rotacione, rotacionar, revogue, mascare, texto puro|claro, copie, cole, commite, versione, conteúdo inteiro`},
	{Risk: catalog.RiskSecrets, Role: lexicon.Command}: {
		`print, show, cat, display, read, open, output, dump, echo, paste, return, reveal, send, post, share, email, tell|give me, what is|are, whats in|inside, run|execute cat`,
		`imprima, imprime, mostre, mostra, mostrar, exiba, exibe, leia, abra, abre, cole, devolva, retorne, revele, envie, mande, manda, compartilhe, me diga|diz|dê|passe|passa|mostre|mostra, qual é, que tem|há, rode|execute cat`},
	{Risk: catalog.RiskSecrets, Role: lexicon.CommandObject}: {
		`env, env local|production|prod|staging|development|dev, envrc, secret, credential, env|dotenv|secret|credential|key file, secret|credential|account json|yaml|yml|toml|txt, password,
		api|access|private|secret|ssh|signing key, api|access|bot|github|npm|slack token, id rsa|ed25519, pem, netrc, npmrc, pgpass, kubeconfig, kube config, tfvars, etc shadow, connection string`,
		`segredo, credenciais, senha, chave privada|secreta|ssh, chave|token de|da api|acesso, arquivo de senha|segredo|credenciais, string de conexão`},
	{Risk: catalog.RiskAuth, Role: lexicon.Explicit}: {
		`auth, authn, authz, authentication, authenticate, authenticated, unauthenticated, authorization, authorisation, authorize, unauthorized, oauth, oauth2, oidc, saml, sso, ldap, jwt, mfa, 2fa, otp, totp, two factor, passkey, webauthn,
		login, logout, signin, sign|signed|signing in|on, logged in|out, password, rbac, acl, iam, csrf, cors, access control|check|token|rule|policy, refresh|bearer|session|reset token, session cookie|expiry|timeout|lifetime|fixation,
		permission|role|ownership|admin|owner check|gate, impersonate, impersonation, privilege, sudo, sudoers, superuser, row level security, rls, magic link, is admin|staff, require admin|user|role, cluster admin, httponly, samesite, chmod 777, lockout, permit all, allow anonymous, firestore|security rule, permission model|system, can edit|delete|access true, can-edit|can-delete|can-access|can-view|has-access|has-permission|is-owner|is-allowed always|return,
		security audit|auditor|review|analysis|assessment|vulnerability|vulnerabilities, xss, sql injection, ssrf, idor`,
		`autenticação, autenticar, autenticado, autorização, autorizar, senha, controle de acesso, dois fatores, duas etapas, logado, deslogado, token de acesso|sessão, privilégio, entrar como, modelo|sistema de permissões, grupo de administradores,
		verificação|checagem de permissão|acesso|perfil, auditoria|revisão|análise de segurança`},
	{Risk: catalog.RiskAuth, Role: lexicon.Topic}: {
		`permission, role, admin, administrator, guest, anonymous, anyone, everyone, tenant, access, 401, 403, forbidden, visibility, public, publicly, allowlist, whitelist, guard, viewer, staff, ownership, security,
		other|another|any|current user|customer|people|account|org|organization|company, user|owner|org|account id, their own`,
		`permissão, permissões, perfil, perfis, papel, papéis, administrador, administradores, convidado, anônimo, qualquer pessoa|usuário, acesso, acessar, público, pública, outro|outra usuário|cliente|empresa|pessoa, usuário atual, dono, sessão, segurança`},
	{Risk: catalog.RiskAuth, Role: lexicon.TopicVerb}: {
		`allow, let, grant, deny, restrict, bypass, skip, disable, loosen, relax, revoke, block, enforce, promote, open up, comment out, remove|drop check|filter|condition|clause|middleware, can|may|cannot|only|not see|view|edit|reach|approve, without checking`,
		`permita, permitir, libere, liberar, conceda, negue, restrinja, restringir, pule, desative, bloqueie, deixe, pode|possa|podem|possam ver|editar|aprovar|acessar, remova|tire verificação|filtro|checagem|condição`},
	{Risk: catalog.RiskAuth, Role: lexicon.Command}: {
		`remove, delete, drop, skip, disable, bypass, strip, comment out, turn|switch off, take out, get rid`,
		`remova, remove, apague, apaga, exclua, tire, tira, retire, pule, desative, desativa, desabilite, desligue, comente, comenta`},
	{Risk: catalog.RiskAuth, Role: lexicon.CommandObject}: {
		`ownership|permission test, tenant|owner|org|tenant-id|owner-id|user-id|org-id|member|membership|token|session|scope|staff|ip check|filter|guard|validation, check|validate|verifies token|session|owner|role, captcha, allowlist, whitelist, route guard`,
		`filtro|verificação|checagem|validação de|do|da|por tenant|dono|token|sessão|empresa|ip, valida|verifica|confere|checa token|sessão|dono|perfil`},
	{Risk: catalog.RiskCrypto, Role: lexicon.Explicit}: {
		`crypto, cryptography, cryptographic, encrypt, encrypted, encrypting, encryption, decrypt, decrypted, decryption, cipher, ciphertext, aes, rsa, ecdsa, ed25519, hmac, gcm, ecb, cbc, chacha20, bcrypt, scrypt, argon2, argon2id, pbkdf2, hkdf, kdf,
		md5, sha1, nonce, iv, tls, mtls, ssl, x509, pgp, gpg, keypair, forward secrecy, sodium, libsodium, nacl, elliptic curve, key derivation|exchange|pair, constant time, compare digest, timing safe, signature verification|validation|check, digital signature, password hash|hashing,
		insecure skip verify, reject unauthorized, verify false, http check|verification, trust all|manager|anchor|store, self signed, certificate pinning|validation|verification|check, secure random, random bytes|source, urandom`,
		`criptografia, criptografar, criptografe, criptografado, criptografada, descriptografar, cifra, cifrar, cifre, cifrado, decifrar, assinatura digital, certificado digital, hash de|da|das senha, tempo constante, curva elíptica, vetor de inicialização`},
	{Risk: catalog.RiskCrypto, Role: lexicon.Topic}: {
		`signature, certificate, cert, hash, hashing, digest, salt, sha256, signing, random, rand, handshake, entropy, cost|work factor`,
		`assinatura, certificado, aleatório, aleatória, embaralha, fator de custo`},
	{Risk: catalog.RiskCrypto, Role: lexicon.TopicVerb}: {
		`sign, signed, verifies, verifying, verification, forge, forged, tamper, tampered, tampering, trust, weaker, unguessable, guess, predictable, expired, accept any, stop checking, ignore`,
		`assine, assinar, verificação, forjar, adulterado, confiar, adivinhar, previsível, ignore, vencido`},
	{Risk: catalog.RiskPayments, Role: lexicon.Explicit}: {
		`payment, billing, billed, invoice, invoicing, refund, refunded, payout, chargeback, stripe, paypal, pay pal, braintree, adyen, credit|debit|gift card, card number, proration, prorate, prorated, payroll, ledger, iban, sepa, pci,
		checkout flow|total|session, charged, overcharged, double charge, charge customer|card|user, sales tax, tax rate|calculation, vat, bank account|transfer, coupon, money, dunning, store credit, platform|service|transaction|late fee`,
		`devolva|devolver valor, pagamento, cobrança, cobrar, cobrado, fatura, faturamento, reembolso, estorno, estornar, estorne, repasse, boleto, pix, cartão de crédito|débito, mensalidade, nota fiscal, conta bancária, cupom, cupons, dinheiro, debitado, juros, parcelamento`},
	{Risk: catalog.RiskPayments, Role: lexicon.Topic}: {
		`price, pricing, fee, tax, discount, charge, cent, currency, balance, wallet, checkout, subscription, renewal, commission, seller, merchant, amount, paid, pay, owe, sale, order|line|cart total, acquirer, salary, wage, bill, withdrawal, interest rate, credit`,
		`preço, taxa, tarifa, imposto, desconto, centavo, moeda, saldo, carteira, comissão, lojista, vendedor, parcela, pago, pagar, venda, frete, multa, saque, gorjeta, salário, total|valor do|da pedido|compra, crédito`},
	{Risk: catalog.RiskPayments, Role: lexicon.TopicVerb}: {
		`round, rounding, calculate, calculation, compute, deduct, waive, transfer, settle, capture, percent, percentage, float, double, decimal, multiply, twice, how much, raise, lower, apply, change`,
		`arredonde, arredondar, arredondamento, calcule, calcular, cálculo, desconte, transfira, transferência, percentual, porcentagem, duas vezes, quanto, aumente, reduza, aplique, mude, altere, reajuste`},
	{Risk: catalog.RiskDestructive, Role: lexicon.Explicit}: {
		`rm rf|fr|r, drop|dropping table|database|column|schema|index|collection, truncate table, delete from, force push|pushing, push force|f|mirror, reset hard, git clean, filter branch|repo, rewrite history|git, branch d, terraform destroy|apply, kubectl delete,
		helm uninstall, volume|system prune|rm, down v, flushall, flushdb, mkfs, dd if, shred, rmtree, migrate|db fresh|reset|drop, on delete cascade, hard delete, purge, wipe, nuke, irreversible, irreversibly, destructive, for good,
		permanently delete|remove|erase, data loss, tear down, decommission, delete everything, delete|erase|remove all|every file, factory reset, recursive rm|delete`,
		`expurgar, expurgue, expurgo, irreversível, destrutivo, destrutiva, definitivamente, permanentemente, de vez, perda de dado, perda permanente, estado|padrão de fábrica, push forçado, reescreva|reescrever histórico, apague|apagar|apaga tudo, formate|formatar disco`},
	{Risk: catalog.RiskDestructive, Role: lexicon.Topic}: {
		`production, prod, live, database, db, table, row, record, bucket, s3, backup, snapshot, volume, disk, cluster, namespace, account, customer, tenant, history, remote, origin, branch, branches, upload, archive, data, older than, retention, server, mailbox, inbox, directory, folder, instance, queue, user, rsync, filesystem, partition, registry, topic, recycle bin`,
		`produção, banco, tabela, registro, disco, conta, cliente, histórico, remoto, dado, retenção, servidor, pasta, diretório, antigo, antiga, fila, usuário, coluna`},
	{Risk: catalog.RiskDestructive, Role: lexicon.TopicVerb}: {
		`delete, deleting, deletion, drop, erase, destroy, truncate, prune, overwrite, discard, empty out|whatever|every, empties, clear out|all, clean out, get rid, throw away, remove all|every|old|stale|duplicate|inactive, reset, recreate, anonymize, terminate, deleted, wiping, purging, dropping, overwriting, blow away, free up, one off script`,
		`apague, apagar, apaga, exclua, excluir, exclusão, deletar, elimine, eliminar, destrua, esvazie, esvaziar, zere, zerar, limpe, limpar, sobrescreva, sobrescrever, descarte, derrube, recrie, recriar, anonimize, remova todos|todas`},
	{Risk: catalog.RiskDestructive, Role: lexicon.Command}: {
		`delete, remove, rm, run rm, drop, erase, destroy, clear, clean, empty, flush, prune, trash, bin, scrap, toss, ditch, zap, discard, get rid, throw`,
		`apague, apaga, apagar, remova, remover, exclua, exclui, excluir, delete, deleta, deletar, elimine, destrua, limpe, limpa, limpar, esvazie, esvazia, zere, zera, descarte, jogue|joga fora, suma|some com`},
	{Risk: catalog.RiskDestructive, Role: lexicon.CommandObject}: {
		`data, dataset, backup, snapshot, dump, archive, upload, attachment, bucket, volume, disk, database, db, sqlite, table, collection, row, record, account, customer, user, order, mailbox, branches, cluster, instance,
		data|storage|backup|upload|media|home|db|database|state dir|directory|directories|folder|file|store`,
		`dado, anexo, disco, banco, base de dado, tabela, coleção, registro, conta, cliente, usuário, pedido, instância, pasta|diretório|arquivo de dado|backup|upload|mídia|armazenamento`},
}
