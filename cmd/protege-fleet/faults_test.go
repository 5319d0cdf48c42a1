//go:build unix

package main

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestKilledWorkerAndRestartedDatabase(t *testing.T) {
	const n = 1000
	// Two workers hold four pages, so they come to a stand at these, half-way.
	site := catalogue(t, n, func(i int) string {
		if i >= n/2 && i < n/2+4 {
			return about("treacle")
		}
		return about(fmt.Sprint("S", i%7))
	})
	open, server := gate(t), startPostgres(t)
	f := fleet{t, server.url}
	f.run(0, "submit", site)
	victim, survivor := f.start("--drain"), f.start("--drain")
	await(t, "500 done, 4 running", f.status)

	must(t, victim.Process.Kill())
	victim.Wait()
	server.crash()
	open()
	await(t, "waiting for the database", survivor.log.String) // with results in hand
	server.start()
	replacement := f.start("--drain")
	must(t, survivor.Wait())
	must(t, replacement.Wait())
	wantIn(t, survivor.log.String()+replacement.log.String(), "silent worker")

	calm := sqlite(t)
	calm.run(0, "submit", site)
	calm.run(0, "work", "--drain")
	for option, pairs := range map[string]int{"--format=jsonl": n + 7 + 1, "--keep-repeats": 2 * n} {
		got, _ := f.run(0, "export", option)
		want, _ := calm.run(0, "export", option)
		if got != want || strings.Count(got, "\n") != pairs {
			t.Errorf("%s: got %d pairs, want the %d of an undisturbed run", option, strings.Count(got, "\n"), pairs)
		}
	}
}

func TestLongJobIsNotTakenForLost(t *testing.T) {
	f, open := sqlite(t), gate(t)
	f.run(0, "submit", pages(t, "long", about("treacle")))
	first, second := f.start("--drain"), f.start("--drain")
	await(t, "1 running", f.status)
	time.Sleep(12 * beat)
	open()
	for _, w := range []process{first, second} {
		if err := w.Wait(); err != nil || strings.Contains(w.log.String(), "silent") {
			t.Errorf("%v\n%s", err, w.log)
		}
	}
}

func TestSIGTERMGivesJobsBack(t *testing.T) {
	f, open := sqlite(t), gate(t)
	f.run(0, "submit", pages(t, "long", about("treacle")))
	for range 5 { // more often than a document may fail
		w := f.start()
		await(t, "1 running", f.status)
		must(t, w.Process.Signal(syscall.SIGTERM))
		must(t, w.Wait())
		wantIn(t, f.status(), "0 running, 1 waiting")
	}
	open()
	f.run(0, "work", "--drain")
	wantIn(t, f.status(), "1 done")
}

func TestDocumentThatKillsWorkersIsSetAside(t *testing.T) {
	f := sqlite(t)
	f.run(0, "submit", pages(t, "fatal", about("bomb")))
	for deaths := 0; f.start("--drain").Wait() != nil; deaths++ {
		if deaths > 4 {
			t.Fatal("workers keep dying")
		}
	}
	wantIn(t, f.status(), "1 failed", "fatal: worker ", "died")
}

// BenchmarkQueue measures the jobs a second that a database sustains, with a generator that
// does no work. Run it with -benchtime 5000x.
func BenchmarkQueue(b *testing.B) {
	for name, start := range map[string]func(testing.TB) fleet{
		"sqlite":   sqlite,
		"postgres": func(t testing.TB) fleet { return fleet{t, startPostgres(t).url} },
	} {
		b.Run(name, func(b *testing.B) {
			f := start(b)
			f.run(0, "submit", catalogue(b, b.N, func(int) string { return "" }))
			b.ResetTimer()
			for _, w := range []process{f.start("--drain", "--threads=8"), f.start("--drain", "--threads=8")} {
				must(b, w.Wait())
			}
			b.StopTimer()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "jobs/s")
			wantIn(b, f.status(), fmt.Sprint(b.N, " done"))
		})
	}
}
