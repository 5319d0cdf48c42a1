//go:build unix

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

const password = "s3cret"

// A postgres is a real server, in a folder and on a port of its own.
type postgres struct {
	t        testing.TB
	url, dir string
	port     int
	owner    *syscall.Credential // nil unless the tests run as root, whom PostgreSQL refuses
}

func startPostgres(t testing.TB) *postgres {
	dir, err := os.MkdirTemp("", "postgres")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	p := &postgres{t: t, dir: dir, port: freePort(t)}
	p.url = fmt.Sprintf("postgres://fleet:%s@127.0.0.1:%d/postgres?sslmode=disable", password, p.port)
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		must(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		must(t, os.Chown(dir, uid, gid))
	}
	must(t, os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o644))
	p.run("initdb", "--no-sync", "--locale=C", "--username=fleet", "--auth=scram-sha-256", "--pwfile=password")
	p.start()
	t.Cleanup(p.crash)
	return p
}

func (p *postgres) start() {
	p.run("pg_ctl", "start", "--log=log", "--options", fmt.Sprintf("-p %d -h 127.0.0.1 -k ''", p.port))
}

// crash stops the server with no checkpoint, so that it must recover.
func (p *postgres) crash() { p.run("pg_ctl", "stop", "--mode=immediate") }

func (p *postgres) run(program string, args ...string) {
	p.t.Helper()
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + program); len(debian) > 0 {
		program = debian[len(debian)-1]
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.dir, []string{"PGDATA=data", "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner}
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("these tests need PostgreSQL's server programs: %s: %v\n%s", program, err, out)
	}
}

func freePort(t testing.TB) int {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port
}
