package triples_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/triples"
)

// brief gives a set a line, as "s|p|o + s|p|o -> answer; answer".
func brief(sets []triples.Set) string {
	var lines []string
	for _, set := range sets {
		var facts []string
		for _, t := range set.Triples {
			facts = append(facts, t.Subject+"|"+t.Predicate+"|"+t.Object)
		}
		line := strings.Join(facts, " + ")
		if len(facts) > 1 || set.Answers[0] != set.Triples[0].Object {
			line += " -> " + strings.Join(set.Answers, "; ")
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func wantSets(t *testing.T, file string, options triples.Options, want string) {
	t.Helper()
	sets, err := triples.Read(strings.NewReader(file), options)
	if diff := cmp.Diff(want, brief(sets)); err != nil || diff != "" {
		t.Errorf("%q: %v\n%s", file, err, diff)
	}
}

func TestATableAsSpreadsheetsSaveIt(t *testing.T) {
	const want = "K2|Price|1,50\nK2|Screen|27\"\nK3|Price|-2"
	for _, file := range []string{
		"Name,Price,Screen\nK2,\"1,50\",\"27\"\"\"\nK3,-2,\n",
		"\ufeffName;Price;Screen\r\nK2;1,50;27\"\r\nK3;'-2;n/a",
		"sep=;\rName;Price;Screen;;\rK2;1,50;27\";;\r;;;;\rK3;-2;#N/A;;\r",
		"Name\tPrice\tScreen\nK2\t1,50\t27\"\nK3\t-2\t–\n\nPrices include tax\n",
		"Our range,,\nExported:,3 May,\n,,\nName, Price, Screen\nKettles,,\nK2, \"1,50\", \"27\"\"\"\nName,Price,Screen\nK3, -2,\nTotal,4,\n",
		",Name,Price,Screen\n0,K2,\"1,50\",\"27\"\"\"\n1,K3,-2,NaN\n",
		"ID|Price|Product name|Screen\n7|1,50|K2|27\"\n8|-2|K3|https://kelo.example/k3.png",
	} {
		wantSets(t, file, triples.Options{}, want)
	}
}

func TestWhatARowIsCalled(t *testing.T) {
	for file, want := range map[string]string{
		"Plan,SSO\nPro,TRUE\nFree plan,✗":                         "Pro plan|SSO|yes\nFree plan|SSO|no",
		"SKU,Stock\n1234,5":                                       "SKU 1234|Stock|5",
		"Dish,Price,Chef name\nSoup,$4,\nSoup,$4,":                "Soup|Price|$4",
		"Name,Price,Size\nParka,$9,S\nParka,$12,XL":               "Parka (S)|Price|$9\nParka (S)|Size|S\nParka (XL)|Price|$12\nParka (XL)|Size|XL",
		"Object,Subject,Predicate\nred,K2,colour\nblue,K2,colour": "K2|colour|red + K2|colour|blue -> red; blue",
		"Name,Notes\nK2,\"Two\nlines\"":                           "K2|Notes|Two lines",
	} {
		wantSets(t, file, triples.Options{}, want)
	}
	wantSets(t, "Name,Part_No\nK2,A-1", triples.Options{Subject: "part no"}, "A-1|Name|K2")
}

const graph = `# Kettles
<http://x.example/q1> <http://www.w3.org/2000/01/rdf-schema#label> "Kelo \"K2\""@en-GB .
<http://x.example/q1> <http://www.w3.org/2000/01/rdf-schema#label> "Kelo Zwei"@de .
<http://x.example/q1> <http://x.example/p1> <http://x.example/%C5%A0koda_Works> . # the maker
<http://x.example/p1> <http://www.w3.org/2000/01/rdf-schema#label> "made by" .
<http://x.example/q1> <http://www.w3.org/2002/07/owl#sameAs> <http://y.example/k2> .

<http://x.example/q1> <https://schema.org/offers> _:o .
_:o <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <https://schema.org/Offer> .
_:o <https://schema.org/price> "49"^^<http://www.w3.org/2001/XMLSchema#integer> .
<http://x.example/%C5%A0koda_Works> <urn:basedIn> "Plze\u0148" .
`

func TestNTriples(t *testing.T) {
	const maker, town = `Kelo "K2"|made by|Škoda Works`, "Škoda Works|basedIn|Plzeň"
	const want = maker + "\nKelo \"K2\"|offers price|49\n" + town
	wantSets(t, graph, triples.Options{}, want)
	wantSets(t, strings.ReplaceAll(graph, "\n", "\r\n"), triples.Options{Hops: 2}, want+"\n"+maker+" + "+town+" -> Plzeň")
}

func TestJSONLines(t *testing.T) {
	wantSets(t, `{"id": 1, "triples": [["Ada", "film", "none"], ["none", "role", "Cook"]], "answers": ["ada"], "question": "?"}

		{"triples": [["K2", "watts", 2200], ["K2", "noise", "none"]]}
		{"triples": [["K2", "noise", "none"]],
		 "answer": "none"}`, triples.Options{}, "Ada|film| + |role|Cook -> ada\nK2|watts|2200\nK2|noise|none\nK2|noise|none")
}

func TestAMalformedRowIsNamed(t *testing.T) {
	const table, line = "Name,Price,Size\nK1,\"a\nb\",S\n", `{"triples": [["a", "b", "c"]]}` + "\n\n"
	for file, want := range map[string]string{
		table + "K2,1,50,S":                                       "line 4: 4 cells under a header of 3",
		table + "K2,S\nK3,1,S":                                    "line 4: only 2 of the header's 3",
		table + "K2,\"9,S\nK3,1,S":                                "line 4: extraneous or missing",
		table + ",9,S":                                            `line 4: the row has nothing under "Name"`,
		"Name,Price,\nK2,1,\nK3,1,50":                             `line 3: "50" is in column 3`,
		"Name,Price,price\nK2,1,2":                                "line 1: two columns",
		"subject,predicate,object\nK2,,red":                       "line 2: a fact needs",
		line + `{"triples": [["a", "b"]]}`:                        "line 3: fact 1 is not",
		line + `{"triples": "a b c"}`:                             "line 3: triples cannot be a JSON string",
		line + `{"triples": [["a", "b", []]]}`:                    "line 3: [] is not a name",
		line + `{"facts": []}`:                                    `line 3: it has no "triples"`,
		line + `{"triples": [`:                                    "line 3: not valid JSON",
		line + `{"triples": [["a", "b", "c"]], "answers": ["d"]}`: `line 3: the answer "d" is in no fact`,
		graph + `<urn:a> <urn:b> "c"`:                             "line 12: ",
		graph + `<urn:a> <urn:b> "\UFFFFFFFF" .`:                  "line 12: ",
		"@prefix x: <http://x.example/> .":                        "Turtle",
		"Just some words.":                                        "not JSON Lines, N-Triples, or a CSV table",
		"Name,Price\nCaf\xe9,1":                                   "save it as UTF-8",
	} {
		if _, err := triples.Read(strings.NewReader(file), triples.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}

func TestTooManyFacts(t *testing.T) {
	set := triples.Set{Answers: []string{"0"}}
	for i := range triples.MaxFacts + 2 {
		set.Triples = append(set.Triples, triples.Triple{Subject: "a", Predicate: "b", Object: fmt.Sprint(i)})
	}
	if err := set.Check(); !errors.Is(err, document.ErrTooLarge) {
		t.Error(err)
	}
}

func TestAnySeparatorGivesTheCellsBack(t *testing.T) {
	piece := rapid.SampledFrom([]string{",", ";", "|", `"`, "1", "é", "a b"})
	cell := rapid.Map(rapid.SliceOfN(piece, 0, 4), func(pieces []string) string { return "x" + strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		rows, want := [][]string{{"Name", "A", "B"}}, []string(nil)
		for i := range rapid.IntRange(1, 4).Draw(t, "rows") {
			row := []string{fmt.Sprint("K", i), cell.Draw(t, "a"), cell.Draw(t, "b")}
			rows, want = append(rows, row), append(want, row[0]+"|A|"+row[1], row[0]+"|B|"+row[2])
		}
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator")
		w.WriteAll(rows)
		if sets, err := triples.Read(strings.NewReader(file.String()), triples.Options{}); err != nil || brief(sets) != strings.Join(want, "\n") {
			t.Fatalf("%q gave %q, %v", &file, brief(sets), err)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{graph, "Title\n,Name;Size\n1,K2;27\"\n2,K2;S", `{"triples": [["a", "b", "none"], ["none", "c", 1]], "answers": [1]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		sets, _ := triples.Read(strings.NewReader(file), triples.Options{Hops: 2})
		for _, set := range sets {
			if err := set.Check(); err != nil {
				t.Errorf("%+v: %v", set, err)
			}
		}
	})
}

func ExampleRead() {
	sets, err := triples.Read(strings.NewReader("Plan;Price;Seats\nPro;9,50 €;5\n"), triples.Options{Source: "plans.csv"})
	if err != nil {
		panic(err)
	}
	for _, set := range sets {
		fmt.Println(set.Triples, set.Answers)
	}
	// Output:
	// [{Pro plan Price 9,50 €}] [9,50 €]
	// [{Pro plan Seats 5}] [5]
}
