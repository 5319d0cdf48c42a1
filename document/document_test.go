package document

import (
	"errors"
	"strings"
	"testing"
)

func TestFromText(t *testing.T) {
	for _, c := range []struct{ in, title, text string }{
		{"# Kelo K2\nIt charges in 2 hours.", "Kelo K2", ""},
		{"\n\nKelo  K2\n=======\n\nIt charges.", "Kelo K2", ""},
		{"## Basic\nBasic costs $5.", "", ""},
		{"Use two  AA\u00a0cells.\n# Later", "", ""},
		{"#1 in sales.", "", ""},
		{"\ufeff# C# #\r\nHi.\rBye.", "C#", "# C# #\nHi.\nBye."},
		{"", "", ""},
	} {
		if c.text == "" {
			c.text = c.in
		}
		if d := FromText("guide.txt", c.in); d.Title != c.title || d.Text != c.text || d.ID != "guide.txt" {
			t.Errorf("FromText(%q) = %+v, want title %q and text %q", c.in, d, c.title, c.text)
		}
	}
}

const german = "Der Akku ist nach zwei Stunden voll und hält dann den ganzen Tag."

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		text string
		want error
	}{
		{"", nil},
		{"Cats nap.", nil},
		{"RAM: 8 GB\nCPU: Core i7-12700K\nImpedance: 32 Ω\nPixel: 1.4 μm\nOS: Linux", nil},
		{"The C++ macro MAX{n} sets ~/.cfg on the Škoda 東京 build.", nil},
		{"Flights: Los Angeles, Las Vegas, El Paso, Rio de Janeiro", nil},
		{"Try the crème brûlée at the café.", nil},
		{"Die cast aluminum, die cut foam.", nil},
		{"Crème fraîche, jalapeño purée", nil},
		{"Ø 5 mm, ø 8 mm", nil},
		{"Die cast parts resist wear.", nil},
		{"The label says this:\n\n" + german + "\n\nIt means that the battery lasts all day.", nil},
		{german, ErrNotEnglish},
		{"# Kelo K2\n\n" + strings.Repeat(german+"\n\n", 9) + "We use cookies on this site.", ErrNotEnglish},
		{"La batterie se recharge en deux heures et dure toute la journée.", ErrNotEnglish},
		{"La batería se carga en dos horas y dura todo el día.", ErrNotEnglish},
		{"La batteria si ricarica in due ore e dura tutto il giorno.", ErrNotEnglish},
		{"A bateria carrega em duas horas e dura o dia todo.", ErrNotEnglish},
		{"De batterij is in twee uur vol en gaat de hele dag mee.", ErrNotEnglish},
		{"Bateria ładuje się w dwie godziny i działa cały dzień.", ErrNotEnglish},
		{"Baterai terisi dalam dua jam dan tahan sepanjang hari.", ErrNotEnglish},
		{"Kelo K2のバッテリーは2時間で充電できます。", ErrNotEnglish},
		{"Батарея заряжается за два часа.", ErrNotEnglish},
		{"caf\xe9", ErrNotText},
		{"PNG\x00\x01", ErrNotText},
		{strings.Repeat("a", MaxBytes+1), ErrTooLarge},
	} {
		if err := (Document{Text: c.text}).Check(); !errors.Is(err, c.want) {
			t.Errorf("Check(%.60q) = %v, want %v", c.text, err, c.want)
		}
	}
}
