package printable

import "fmt"

// Count returns n with a regular noun, as in "1 pair" and "2 pairs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
