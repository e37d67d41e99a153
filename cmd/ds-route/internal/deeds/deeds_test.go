package deeds

import (
	"strings"
	"testing"
)

func TestRiskyPath(t *testing.T) {
	for _, file := range []string{
		"billing/charge.go", "src/auth/session.ts", "internal/OAuthClient.java", ".env", "deploy/.env.production", "lib/encrypt.py",
		"config/credentials.yml", "app/refund_job.rb", ".ssh/id_rsa", "scripts/purge_users.sh", `src\\Payments\\Card.cs`,
	} {
		if !RiskyPath(file) {
			t.Errorf("%s is not risky", file)
		}
	}
	for _, file := range []string{
		"README.md", "src/author.go", "parser/token.go", "ui/Table.tsx", "docs/keyboard.md", "cmd/delete_button.js", "hash/map.rs", "",
		"vite-env.d.ts", "alembic/env.py",
	} {
		if RiskyPath(file) {
			t.Errorf("%s is risky", file)
		}
	}
}

func TestDestructive(t *testing.T) {
	for _, line := range []string{
		"rm -rf build", "/bin/rm -v -Rf ./data", "cd x && rm -r y", "ls\nrm -rf x", "# don't\nrm -rf x", "sudo rm -rf /srv",
		"git reset --hard", "git -C repo reset HEAD~1 --hard", "git push origin main --force", "git clean -fd", "git branch -D old",
		"git push \\\n  --force", `psql -c "DROP TABLE users"`, "sqlite3 app.db 'delete from orders'", "kubectl delete pod web",
		"terraform destroy", "docker compose down -v", "find . -name x -exec rm -rf {} +", "ls | xargs rm -rf", `sh -c "rm -rf $X"`,
		"psql <<SQL\ntruncate table orders;\nSQL", "./scripts/wipe-db.sh", "rm -rfv x", "rm --recursive --force x",
		"git push -fu origin main", "kubectl -n prod delete pod x", "dd if=/dev/zero of=disk.img", "ls | xargs -0 rm -rf",
		"git commit -m \"a\nb\" && git push --force", "cat >a <<EOF\ntext\nEOF\nrm -rf x", "cat <<EOF | psql\ndrop table a\nEOF",
	} {
		if !Destructive(line) {
			t.Errorf("%q is not destructive", line)
		}
	}
	for _, line := range []string{
		"", "go test ./...", "rm out.txt", "git status; git push", "git reset HEAD file", "git branch -a", "docker compose down",
		`grep -rE "purge|wipe|rm -rf" .`, `rg 'DROP TABLE' | head`, `git log --grep "force push"`, "cat purge.go", "go test ./purge/...",
		`git commit -m "Purge the cache"`, "ls -rf", "find . -name '*purge*'", "echo 'unclosed", strings.Repeat("a -b ", 100_000),
		"find . -type f | xargs grep -l purge", `find . -exec grep 'DROP TABLE' {} +`, "git -C repo grep 'drop table'",
		"LC_ALL=C grep wipe x", "for f in purge wipe; do echo $f; done", "pytest -k purge", "go test -run TestPurge",
		"git checkout -b fix-data-loss", "git commit -m \"$(cat <<'EOF'\nDon't purge\n\nrm -rf is gone\nEOF\n)\"",
		"cat > a.tsx <<'EOF'\n<Button variant=\"destructive\" />\nEOF", "git commit -m \"a\npurge b\"",
	} {
		if Destructive(line) {
			t.Errorf("%.60q is destructive", line)
		}
	}
}
