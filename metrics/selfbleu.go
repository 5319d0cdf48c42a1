package metrics

// SelfBLEU returns how much the questions resemble each other (Zhu et al., 2018), in
// [0, 1], where lower is more diverse:
//
//	mean over i of BLEU{}.Sentence(question i, all the other questions)
//
// With fewer than two questions the result is 0. It takes linear time.
func SelfBLEU(questions []string) float64 {
	all := sentences(questions, mtevalTokens)
	counts := make([]bleuCounts, len(all))
	for n := 1; n <= bleuOrder; n++ {
		for i, matched := range sharedWithOthers(n, all) {
			counts[i].matched[n-1], counts[i].total[n-1] = matched, all[i].count(n)
		}
	}
	lengths := map[int]int{}
	for _, question := range all {
		lengths[question.count(1)]++
	}
	sum := 0.0
	for i, question := range all {
		counts[i].referenceLength = closestOther(question.count(1), lengths)
		sum += counts[i].score(SmoothExp, true)
	}
	return ratio(sum, len(all))
}

// sharedWithOthers returns shared(n, all[i], the others...) for each i. All of a
// sentence's copies of an n-gram are matched unless it has more than any other
// sentence, so it is enough to know the two highest counts.
func sharedWithOthers(n int, all []sentence) []int {
	type record struct {
		leader, most, second int // who has the most copies, how many, and the runner-up's
		current, count       int // the sentence being counted
	}
	records := map[string]record{}
	matched := make([]int, len(all))
	for i, s := range all {
		matched[i] = s.count(n)
		for gram := range s.grams(n) {
			r := records[gram]
			if r.current != i {
				r.current, r.count = i, 0
			}
			switch r.count++; {
			case r.leader == i:
				r.most = r.count
			case r.count > r.most:
				r.leader, r.most, r.second = i, r.count, r.most
			default:
				r.second = max(r.second, r.count)
			}
			records[gram] = r
		}
	}
	for _, r := range records {
		matched[r.leader] -= r.most - r.second
	}
	return matched
}

// closestOther returns the length nearest to own among the other sentences, given how
// many sentences have each length.
func closestOther(own int, lengths map[int]int) int {
	if lengths[own] > 1 {
		return own
	}
	closest := own
	for length := range lengths {
		if length != own && (closest == own || closer(own, length, closest)) {
			closest = length
		}
	}
	return closest
}
